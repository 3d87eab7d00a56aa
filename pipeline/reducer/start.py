"""The deal and the possible posts of a hand, at either kind of table."""

from pipeline.reducer import blinds
from pipeline.reducer.cash.deal import find_cash_start
from pipeline.reducer.deal import Doubt, Start, find_deal, two_blinds
from pipeline.reducer.past import Past
from pipeline.reducer.stakes import Terms
from pipeline.reducer.timeline import Timeline


def find_start(timeline: Timeline, number: str | None, past: Past, terms: Terms) -> Start | Doubt:
    rules = terms.scribe.rules
    stacks = (timeline.latest(f"{seat}.stack") or "" for seat in timeline.seats())
    if terms.scale.big_blind is None and any(stack.endswith("BB") for stack in stacks):
        return Doubt("The stacks are shown in big blinds, and the stakes were not read.", 0)
    if rules.cash:
        return find_cash_start(timeline, terms, past.blinds)
    deal = find_deal(timeline, terms.scale, past.stacks_for(number))
    if isinstance(deal, Doubt):
        return deal
    smalls = blinds.candidates(deal, number, past.levels, rules)
    return Start(deal, [two_blinds(deal, small, small * rules.big_blind_ratio) for small in smalls])
