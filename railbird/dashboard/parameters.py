"""Refuses the query parameters that FastAPI would drop in silence."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args, get_origin

from fastapi import Request
from fastapi.dependencies.models import Dependant

from glyphs.errors import RailbirdError


async def refuse_unused(request: Request) -> None:
    is_list = dict(_declared(request.scope["route"].dependant))
    for name, times in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in is_list:
            taken = ", ".join(is_list) or "none"
            raise RailbirdError(f"unknown parameter {name!r}: this address takes {taken}")
        if times > 1 and not is_list[name]:
            raise RailbirdError(
                f"the parameter {name!r} is given more than once, and takes one value"
            )


def _declared(dependant: Dependant) -> Iterator[tuple[str, bool]]:
    """Each parameter's name, and whether it is a list."""
    for parameter in dependant.query_params:
        kind = parameter.field_info.annotation
        yield parameter.alias, list in map(get_origin, (kind, *get_args(kind)))
    for inner in dependant.dependencies:
        yield from _declared(inner)
