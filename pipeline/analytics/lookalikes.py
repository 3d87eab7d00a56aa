"""Names that a reader of pixels could take for one another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from glyphs.values.lookalikes import CUT_SHORT, skeleton

_SHORTEST_STUB = 4


def lookalikes(read: Iterable[str], known: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name read from a screen, with each other known name that it resembles."""
    by_shape = defaultdict(list)
    for name in known:
        by_shape[_shape(name)].append(name)
    shapes = sorted(by_shape)
    for name in read:
        matches = [_shape(name)]
        if name.endswith(CUT_SHORT) and len(stub := _shape(name[:-1])) >= _SHORTEST_STUB:
            matches = shapes[bisect_left(shapes, stub) : bisect_left(shapes, stub + "\U0010ffff")]
        yield from (
            (name, other) for shape in matches for other in by_shape[shape] if other != name
        )


def _shape(name: str) -> str:
    return skeleton(name.replace("_", " "))  # an underscore is easily missed
