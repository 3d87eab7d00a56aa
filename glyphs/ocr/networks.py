"""Runs ONNX networks."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from glyphs.image.geometry import Floats


@cache
def open_network(file: Path) -> Any:
    import onnxruntime  # an agent must start without it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # there is a worker for each core
    options.enable_mem_pattern = False  # it would keep a plan for every size of picture
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


def softmax(scores: Floats, axis: int) -> Floats:
    powers = np.exp(scores - scores.max(axis, keepdims=True))
    odds: Floats = powers / powers.sum(axis, keepdims=True)
    return odds
