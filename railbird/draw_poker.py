"""Three-card draw: Jensen's Bayesian network for who holds the better hand.

    from railbird import draw_poker

    draw_poker.odds(first=1, second=1, mine="pair").p_best

Impossible evidence raises `railbird.RailbirdError`, whose message says why it is impossible.
"""

from glyphs.errors import RailbirdError
from pipeline.three_card_draw import network
from pipeline.three_card_draw.network import DrawOdds
from pipeline.three_card_draw.rules import HandClass, Tables, parse_class

__all__ = ["DrawOdds", "HandClass", "Tables", "odds", "to_bif"]


def odds(
    first: int | None = None,
    second: int | None = None,
    mine: str | None = None,
    tables: Tables | str = Tables.JENSEN,
) -> DrawOdds:
    """The chance of holding the better hand, given how many cards the opponent changed.

    `mine` is a class, such as `"pair"`, or three cards. What is left out is unknown.
    """
    return network.odds(first, second, None if mine is None else parse_class(mine), _tables(tables))


def to_bif(tables: Tables | str = Tables.JENSEN) -> str:
    """The network in the Bayesian Interchange Format."""
    return network.network(_tables(tables)).to_bif()


def _tables(name: str) -> Tables:
    if name not in list(Tables):
        raise RailbirdError(f"the tables are {' or '.join(Tables)}, not {name!r}")
    return Tables(name)
