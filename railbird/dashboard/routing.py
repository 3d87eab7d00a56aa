"""Routes that answer with msgspec's types, their paging and filters, and their description."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

import msgspec
from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response

from pipeline.analytics.filter import OPTIONS, REPEATED, Filter
from pipeline.store.read.queries import MOST_ROWS
from railbird.dashboard.parameters import refuse_unused

T = TypeVar("T")
Route = Callable[..., Any]

MOST_A_PAGE = 500
ENTRY_ID = r"^[0-9]{1,18}-[0-9]{1,18}$"
"""Of a Redis stream."""

router = APIRouter(prefix="/api", dependencies=[Depends(refuse_unused)])
_answers: list[tuple[str, str, Any]] = []


class Page(list[T], Generic[T]):
    """A list on the wire. A `Link` header names the next page, if there is one."""

    next: str | None = None


@dataclass
class _Paging:
    request: Request
    limit: Annotated[int, Query(ge=1, le=MOST_A_PAGE)] = 50
    offset: Annotated[int, Query(ge=0, le=MOST_ROWS)] = 0

    def page(self, fetch: Callable[..., Iterable[T]]) -> Page[T]:
        """`fetch` takes a limit and an offset."""
        found = list(fetch(limit=self.limit + 1, offset=self.offset))
        page = Page(found[: self.limit])
        if len(found) > self.limit:
            url = self.request.url.include_query_params(offset=self.offset + self.limit)
            page.next = f"{url.path}?{url.query}"
        return page


def _filter_from(names: Iterable[str]) -> Callable[..., Filter]:
    def read(**given: Any) -> Filter:
        """A form sends a field that was left empty, which is then no filter."""
        given |= {name: [*filter(None, given[name] or ())] for name in REPEATED}
        return Filter(**{name: value for name, value in given.items() if value})

    read.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=Query(None, description=OPTIONS[name][1]),
                annotation=list[str] | None if name in REPEATED else str | None,
            )
            for name in names
        ]
    )
    return read


Paging = Annotated[_Paging, Depends()]
Which = Annotated[Filter, Depends(_filter_from(OPTIONS))]
WhichOfAPlayer = Annotated[
    Filter, Depends(_filter_from(name for name in OPTIONS if name not in ("player", "site")))
]


def answers(method: str, path: str) -> Callable[[Route], Route]:
    """Register a route whose result is sent as JSON, and described by its annotation."""

    def register(route: Route) -> Route:
        @wraps(route)
        def respond(**arguments: Any) -> Response:
            result = route(**arguments)
            following = result.next if isinstance(result, Page) else None
            links = {"Link": f'<{following}>; rel="next"'} if following else None
            return Response(
                msgspec.json.encode(result), headers=links, media_type="application/json"
            )

        router.add_api_route(path, respond, methods=[method], response_model=None)
        _answers.append((method.lower(), router.prefix + path, get_type_hints(route)["return"]))
        return route

    return register


def describe_answers(app: FastAPI) -> None:
    """FastAPI describes the requests; the answers' schemas come from msgspec."""
    general = app.openapi

    def described() -> dict[str, Any]:
        document = general()
        kinds = [kind for _, _, kind in _answers]
        schemas, parts = msgspec.json.schema_components(
            kinds, ref_template="#/components/schemas/{name}"
        )
        document.setdefault("components", {}).setdefault("schemas", {}).update(parts)
        for (method, path, _), schema in zip(_answers, schemas, strict=True):
            answer = document["paths"][path][method]["responses"]["200"]
            answer["content"] = {"application/json": {"schema": schema}}
        return document

    app.openapi = described  # type: ignore[method-assign]
