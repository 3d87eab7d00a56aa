"""Runs ONNX networks."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from glyphs.image.geometry import Floats

_threads = 1  # there is mostly a worker for each core


def use_threads(count: int) -> None:
    """For the networks that this process has yet to open."""
    global _threads
    _threads = count


@cache
def open_network(file: Path) -> Any:
    import onnxruntime  # an agent must start without it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for every size of picture
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


def softmax(scores: Floats, axis: int) -> Floats:
    powers = np.exp(scores - scores.max(axis, keepdims=True))
    odds: Floats = powers / powers.sum(axis, keepdims=True)
    return odds
