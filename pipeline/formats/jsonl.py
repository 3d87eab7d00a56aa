"""Railbird's own records, read back. A file's word that a hand is verified is not taken."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal

import msgspec
from msgspec.structs import replace

from pipeline.formats.keys import misspelt_keys
from pipeline.formats.values import (
    OtherGameError,
    UnreadableError,
    exact,
    read_cards,
    read_name,
    read_seat,
    read_tournament,
)
from pipeline.poker.betting import POSTS
from pipeline.poker.dedupe.identity import named
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.records import KINDS, SCHEMA, Hand, Status, to_json
from pipeline.poker.verify import audit

# A record begins a line, or in an array with its first key, whether or not the keys were sorted.
_START = re.compile(r'^\{|\{\s*"(?:kind"\s*:\s*"hand"|schema"|actions")', re.MULTILINE)
_LONGEST_WAIT = 10**6  # seconds


class _Label(msgspec.Struct):
    kind: str = Hand.kind
    schema: int = SCHEMA


def starts(text: str) -> Iterator[int]:
    return (match.start() for match in _START.finditer(text))


def read_hand(text: str) -> Hand:
    text = text[: text.rfind("}") + 1] or text
    try:
        label = msgspec.json.decode(text, type=_Label)
        if label.schema > SCHEMA:
            raise UnreadableError(f"schema {label.schema} is from a newer Railbird: upgrade")
        if label.kind != Hand.kind and label.kind in KINDS:
            raise OtherGameError(f"a `{label.kind}` record, not a finished hand")
        claimed = msgspec.json.decode(text, type=Hand)
        # As Railbird wrote it, a record has no key to look into.
        written = [] if to_json(claimed) == text.encode() else [msgspec.json.decode(text)]
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not a hand record: {error}") from error
    if len({seat.seat for seat in claimed.seats}) < len(claimed.seats):
        raise UnreadableError("a seat is listed twice")

    account = account_of(claimed)
    for problem in misspelt_keys(written, Hand, frozenset({"kind"})):
        account.doubt(problem)
    proved = audit(account)
    hand = replace(
        proved,
        ended=_in_utc(claimed.ended),
        recording=claimed.recording,
        tags=tuple(dict.fromkeys(map(read_name, claimed.tags))),
        repairs=tuple(text.replace("\0", "") for text in claimed.repairs),
        corrections=tuple(text.replace("\0", "") for text in claimed.corrections),
        disagreements=tuple(text.replace("\0", "") for text in claimed.disagreements),
        unsure_names=tuple(seat.seat for seat in proved.seats if seat.seat in claimed.unsure_names),
        actions=tuple(
            replace(ours, inferred=theirs.inferred, seconds=_plausible(theirs.seconds))
            for ours, theirs in zip(proved.actions, claimed.actions, strict=False)
        ),
    )
    if claimed.status is Status.PARTIAL:
        problems = tuple(text.replace("\0", "") for text in claimed.problems)
        return named(replace(hand, problems=problems or ("The record is marked partial.",)))
    return named(hand)


def account_of(hand: Hand) -> ParsedHand:
    collected: Counter[int] = Counter()
    for share in (share for pot in hand.pots for share in pot.winners):
        collected[share.seat] += exact(share.amount)
    for cash_out in hand.cash_outs:
        collected[cash_out.seat] -= exact(cash_out.forfeited)
    account = ParsedHand(
        source=hand.source,
        site=read_name(hand.site),
        table=read_name(hand.table),
        hand_id=hand.hand_id and read_name(hand.hand_id),
        time=_in_utc(hand.time),
        currency=read_name(hand.currency),
        limit=hand.limit,
        cap=_known(hand.cap),
        tournament=read_tournament(hand.tournament),
        max_seats=hand.max_seats and read_seat(hand.max_seats),
        hero=hand.hero,
        button=hand.button and read_seat(hand.button),
        small_blind=_known(hand.small_blind),
        big_blind=_known(hand.big_blind),
        names={seat.seat: read_name(seat.name or "") or None for seat in hand.seats},
        stacks={read_seat(seat.seat): _known(seat.stack) for seat in hand.seats},
        mucked=set(hand.mucked),
        posts=[(a.seat, a.kind, exact(a.chips)) for a in hand.actions if a.kind in POSTS],
        steps=[
            Step(a.street, a.seat, a.kind, exact(a.chips), all_in=a.all_in)
            for a in hand.actions
            if a.kind not in POSTS
        ],
        boards=[read_cards(" ".join(board)) for board in (hand.board, *hand.other_boards)],
        collected=dict(collected),
        returned={share.seat: exact(share.amount) for share in hand.returned},
        rake=_known(hand.rake),
        cash_outs={c.seat: (exact(c.amount), exact(c.fee)) for c in hand.cash_outs},
    )
    account.state_pots([[(s.seat, exact(s.amount)) for s in pot.winners] for pot in hand.pots])
    for seat in hand.seats:
        account.reveal(seat.seat, read_cards(" ".join(seat.cards or ())))
    if hand.status is Status.PARTIAL:
        account.problems.append("The record is marked partial.")
    else:
        account.nets = {seat.seat: _signed(seat.net) for seat in hand.seats if seat.net is not None}
    return account


def _known(value: Decimal | None) -> int | None:
    return None if value is None else exact(value)


def _signed(value: Decimal) -> int:
    return exact(value.copy_abs()) * (-1 if value.is_signed() else 1)


def _plausible(seconds: float | None) -> float | None:
    return seconds if seconds is not None and 0 <= seconds < _LONGEST_WAIT else None


def _in_utc(time: datetime | None) -> datetime | None:
    try:
        return time and (time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC))
    except OverflowError:
        raise UnreadableError(f"{time} is out of range") from None
