"""A small part of what benchmarks/models.py measures."""

import numpy as np
import pytest

from harness import real_play

pytestmark = pytest.mark.skipif(
    not real_play.PLURIBUS.is_dir(), reason="the Pluribus hands are not here"
)


@pytest.fixture(scope="module")
def trained():
    training, test = real_play.split(list(real_play.PLURIBUS.iterdir()))
    training, test = list(real_play.read(training[:8])), list(real_play.read(test[:3]))
    learned = real_play.train(map(real_play.as_observed, training))
    return learned, test, np.mean(real_play.base_rate_losses(training, test))


@pytest.mark.slow
@pytest.mark.parametrize("model", real_play.MODELS.values())
def test_trained_on_showdowns_a_model_beats_base_rates_and_a_uniform_range(model, trained):
    learned, test, base_rate_loss = trained
    losses, _, bits = (
        np.concatenate(values)
        for values in zip(*(real_play.score(model, *learned, hand) for hand in test), strict=True)
    )
    assert losses.mean() < base_rate_loss - 0.1
    assert bits.mean() > 1
