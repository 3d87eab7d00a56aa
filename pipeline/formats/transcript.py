"""A hand as a plain transcript, with the seconds that each action took."""

from collections.abc import Iterator

from pipeline.formats.text import action_phrases, player_names, printable
from pipeline.poker.betting import BOARD_SIZE, POSTS, STREETS
from pipeline.poker.records import Action, Hand

_RULE = "-" * 40


def transcript(hand: Hand) -> str:
    parts = [_heading(hand), _seats(hand), _play(hand), _result(hand)]
    body = f"\n{_RULE}\n".join(text for part in parts if (text := "\n".join(part)))
    return f"{'BEGIN HAND':-^40}\n{body}\n{_RULE}\n"


def _heading(hand: Hand) -> Iterator[str]:
    yield f"Hosting Application: {printable(hand.site)}"
    yield f"Table: {printable(hand.table)}"
    yield f"Game ID: {printable(hand.hand_id or 'unknown')}"
    yield f"Starting time: {hand.time:%Y-%m-%d %H:%M:%S} UTC"
    yield f"Players: {len(hand.seats)}"
    blinds = f"{hand.small_blind} / {hand.big_blind}" if hand.big_blind else "unknown"
    yield f"Blinds: {blinds}"
    yield f"Currency: {printable(hand.currency)}"
    yield f"Status: {hand.status}"
    yield from (f"Problem: {printable(problem)}" for problem in hand.problems)


def _seats(hand: Hand) -> Iterator[str]:
    names = player_names(hand)
    for seat in hand.seats:
        stack = "unknown" if seat.stack is None else seat.stack
        cards = f" [{' '.join(seat.cards)}]" if seat.cards else ""
        button = " Button" if seat.seat == hand.button else ""
        yield f"{seat.seat} {names[seat.seat]} ( {stack} in chips ){cards}{button}"


def _play(hand: Hand) -> Iterator[str]:
    names = player_names(hand)
    phrases = list(action_phrases(hand.actions, hand.big_blind)) if hand.big_blind else []
    for street in STREETS:
        if 0 < BOARD_SIZE[street] <= len(hand.board):
            yield f"{street.capitalize()}: {' '.join(hand.board[: BOARD_SIZE[street]])}"
        for action, phrase in zip(hand.actions, phrases, strict=True):
            if action.street is street:
                mark = " (inferred)" if action.inferred else ""
                yield f"{_seconds(action)}- {names[action.seat]} {phrase}{mark}"


def _seconds(action: Action) -> str:
    if action.seconds is None:
        return "0.0" if action.kind in POSTS else "?"
    return f"{action.seconds:.1f}"


def _result(hand: Hand) -> Iterator[str]:
    names = player_names(hand)
    for share in hand.returned:
        yield f"Uncalled bet ({share.amount}) returned to {names[share.seat]}"
    for shown in hand.shown:
        cards, best = " ".join(shown.cards), " ".join(shown.best)
        yield f"{names[shown.seat]} shows [{cards}]: {shown.category} ({best})"
    yield from (f"{names[seat]} mucks" for seat in hand.mucked)
    for number, pot in enumerate(hand.pots):
        yield f"Side pot {number}:" if number else "Main pot:"
        yield from (f"{names[share.seat]} wins pot ({share.amount})" for share in pot.winners)
