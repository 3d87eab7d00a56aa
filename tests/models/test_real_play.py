"""A small part of what benchmarks/models.py measures."""

import numpy as np
import pytest

from benchmarks import models as benchmark

pytestmark = pytest.mark.skipif(
    not benchmark.PLURIBUS.is_dir(), reason="the Pluribus hands are not here"
)


@pytest.fixture(scope="module")
def trained():
    training, test = benchmark.split(list(benchmark.PLURIBUS.iterdir()))
    training, test = list(benchmark.read(training[:8])), list(benchmark.read(test[:3]))
    learned = benchmark.train(map(benchmark.as_observed, training))
    return learned, test, np.mean(benchmark.base_rate_losses(training, test))


@pytest.mark.parametrize("model", benchmark.MODELS.values())
def test_trained_on_showdowns_a_model_beats_base_rates_and_a_uniform_range(model, trained):
    learned, test, base_rate_loss = trained
    losses, _, bits = (
        np.concatenate(values)
        for values in zip(*(benchmark.score(model, *learned, hand) for hand in test), strict=True)
    )
    assert losses.mean() < base_rate_loss - 0.1
    assert bits.mean() > 1
