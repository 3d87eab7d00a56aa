"""What was released stays: names, options, routes and keys. Additions are welcome."""

import pytest

from tests.release.surface import current, of_function, promised


def test_nothing_that_was_released_is_removed_or_changed():
    assert {line.split()[0] for line in promised()} >= {"python", "command", "route", "record"}
    assert sorted(promised() - current()) == []


@pytest.mark.parametrize(
    ("later", "is_kept"),
    [
        (lambda a, b=1, d=0, *, c=2, e=0: None, True),
        (lambda a, b=1, c=2: None, True),
        (lambda a, b=1: None, False),
        (lambda a, b=5, *, c=2: None, False),
        (lambda a, d=0, b=1, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, b=1, *, c=2, e: None, False),
        (lambda z, b=1, *, c=2: None, False),
    ],
)
def test_a_signature_may_grow_and_nothing_else(later, is_kept):
    released = set(of_function("f", lambda a, b=1, *, c=2: None))
    assert (released <= set(of_function("f", later))) == is_kept
