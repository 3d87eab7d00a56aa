"""The deal and the possible posts of a hand, at either kind of table."""

from pipeline.reducer.deal import blinds
from pipeline.reducer.deal.first_bets import Doubt, Start, find_deal, two_blinds
from pipeline.reducer.deal.openings import find_cash_start
from pipeline.reducer.observe.stakes import Terms, other_game
from pipeline.reducer.observe.timeline import Timeline
from pipeline.reducer.observe.view import is_opening
from pipeline.reducer.previous_hands import Past


def find_start(timeline: Timeline, number: str | None, past: Past, terms: Terms) -> Start | Doubt:
    rules = terms.scribe.rules
    if game := other_game(timeline, terms.scribe.title):
        return Doubt(f"The table plays {game}, and only Texas hold'em is read.", 0)
    stacks = (timeline.latest(f"{seat}.stack") or "" for seat in timeline.seats())
    if terms.scale.big_blind is None and any(stack.endswith("BB") for stack in stacks):
        return Doubt("The stacks are shown in big blinds, and the stakes were not read.", 0)
    if rules.cash:
        return find_cash_start(timeline, terms, past.blinds)
    deal = find_deal(timeline, terms.scale, past.stacks_for(number))
    if isinstance(deal, Doubt):
        return deal
    smalls = blinds.candidates(deal, number, past.levels, rules)
    openings = [two_blinds(deal, small, small * rules.big_blind_ratio) for small in smalls]
    first = next((i for i, at in enumerate(timeline.snapshots) if is_opening(at.screen)), 0)
    return Start(deal, openings, range(first, first + 1))
