"""Puts right what Railbird 0.1.0 stored wrongly from histories, as far as the record tells."""

from contextlib import suppress
from datetime import UTC

from msgspec.structs import replace

from pipeline.formats.buy_ins import buy_in_from_name
from pipeline.formats.jsonl import parsed_hand_of
from pipeline.formats.values import UnreadableError
from pipeline.formats.zones import EASTERN
from pipeline.poker.betting import Kind
from pipeline.poker.records import PLAY_MONEY, Hand, Source, Status
from pipeline.poker.verify import verify


def mended(hand: Hand) -> Hand:
    """To be applied once: GGPoker's times move from Eastern to this computer's zone."""
    if hand.source in (Source.SCREEN, Source.ARENA):
        return hand
    if hand.source is Source.OHH and hand.currency in ("XPM", "PPC"):
        hand = replace(hand, currency=PLAY_MONEY)
    if (hand.source, hand.site) == (Source.POKERSTARS, "GGPoker"):
        hand = _from_ggpoker(hand)
    is_raked_in_order = hand.site == "PokerStars" and hand.rake and len(hand.pots) > 1
    if is_raked_in_order or _has_a_fold_while_all_in(hand):
        with suppress(UnreadableError):
            hand = _with_the_pots_divided_again(hand)
    return hand


def _from_ggpoker(hand: Hand) -> Hand:
    if hand.time:
        with suppress(ValueError, OverflowError, OSError):
            written = hand.time.astimezone(EASTERN).replace(tzinfo=None)
            hand = replace(hand, time=written.astimezone(UTC))
    if hand.tournament and hand.tournament.buy_in:
        buy_in = buy_in_from_name(hand.tournament.buy_in)
        hand = replace(hand, tournament=replace(hand.tournament, buy_in=buy_in))
    return hand


def _has_a_fold_while_all_in(hand: Hand) -> bool:
    all_in = {action.seat for action in hand.actions if action.all_in}
    return any(action.kind is Kind.FOLD and action.seat in all_in for action in hand.actions)


def _with_the_pots_divided_again(hand: Hand) -> Hand:
    """What each player won in all is right, but not how much of it came from which pot."""
    again = verify(replace(parsed_hand_of(hand), payments=[], pots_after_rake=[]))
    if again.status is Status.PARTIAL or again.pots == hand.pots:
        return hand
    repairs = tuple(dict.fromkeys(hand.repairs + again.repairs))
    return replace(hand, pots=again.pots, cash_outs=again.cash_outs, repairs=repairs)
