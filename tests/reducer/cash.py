"""The practice table's scenes as a reader would report them, for each way of showing a hand."""

from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from pipeline.poker.records import Hand
from pipeline.poker.rules import HouseRules
from pipeline.reducer.display import Display
from pipeline.reducer.scribe import Scribe
from pipeline.reducer.table import Reducer
from railbird.practice.scene import CHAIRS
from railbird.practice.script import scenes
from tests.reducer.screens import BOARD, FRAME_MS, batches

RULES = HouseRules(cash=True, max_rake=0.12, decimals=2, currency="USD")
DISPLAY = Display(labels="brief", lag_ms=600, blind_decimals=1)
_LABELS = dict.fromkeys(("show", "muck", "cash_out"), "other")


class Look(NamedTuple):
    """What a client draws."""

    bets: bool = True
    total: bool = True
    pot: bool = True
    heading: bool = True
    """The hand's number and the stakes."""
    spell: object = lambda chips, stakes: str(chips)


FULL = Look()
TOTAL_ONLY = Look(pot=False, heading=False)
STACKS_ONLY = Look(bets=False, total=False, heading=False)


def screen_of(scene, look):
    def amount(chips):
        return look.spell(chips, scene.stakes) if chips else ""

    screen = dict(zip(BOARD, [*scene.board, *[""] * 5], strict=False))
    screen |= {
        name: amount(getattr(scene, name)) for name in ("pot", "total") if getattr(look, name)
    }
    if look.heading:
        stakes = scene.stakes
        screen["hand"] = scene.number
        screen["stakes"] = (
            f"${stakes.small_blind}/${stakes.big_blind} {stakes.limit}" if stakes else ""
        )
    for seat in range(1, CHAIRS + 1):
        fields = dict.fromkeys(
            ("name", "stack", "label", "card1", "card2", *["bet"] * look.bets), ""
        )
        fields["marker"] = "button" * (scene.button == seat)
        if player := scene.players.get(seat):
            label = "post" if str(player.label).startswith("post") else str(player.label or "")
            fields["label"] = _LABELS.get(label, label)
            fields["name"] = None if label and look.bets else player.name
            fields["stack"] = None if player.sitting_out else amount(player.stack) or "0"
            fields |= zip(("card1", "card2"), player.cards, strict=False)
            fields |= {"bet": amount(player.bet)} if look.bets else {}
        screen |= {f"{seat}.{name}": value for name, value in fields.items()}
    return screen


def film(hands, look, seed=0):
    """The screen, and the id of the hand that it shows, ten times a second."""
    frames, ids, screen, record = [], [], None, None
    for scene in scenes(hands, seed):
        while screen and len(frames) * FRAME_MS < scene.time_ms:
            frames.append(screen)
            ids.append(record)
        screen, record = screen_of(scene, look), scene.record
    return frames, ids


def thinned(frames, every):
    """Batches of every nth frame."""
    return batches(frames, missing={index for index in range(len(frames)) if index % every})


def read_back(sent, rules=RULES, display=DISPLAY):
    reducer = Reducer(Scribe("Site", "table", (), rules, None, display))
    # An agent numbers only the frames that it sends.
    numbered = (replace(batch, seq=seq) for seq, batch in enumerate(sent, 1))
    return [output for batch in numbered for output in reducer.feed(batch)]


def facts(hand):
    """What `verified` vouches for."""
    shown = {shown.seat for shown in hand.shown}
    return {
        "seats": [(s.seat, s.stack, s.net) for s in hand.seats],
        "button": hand.button,
        "big blind": hand.big_blind,
        "actions": [(a.street, a.seat, a.kind, a.chips, a.all_in) for a in hand.actions],
        "board": hand.board,
        "shown": {s.seat: s.cards for s in hand.seats if s.seat in shown - {hand.hero}},
        "rake": hand.rake or Decimal(0),
    }


def grades(hands, ids, outputs):
    """By id: `exact`, `missing`, `partial: ...` or `wrong: ...`."""
    truths = {hand.id: hand for hand in hands}
    found = dict.fromkeys(filter(None, ids), "missing")
    for hand in (output.record for output in outputs if isinstance(output.record, Hand)):
        middle = (hand.time.timestamp() + hand.ended.timestamp()) / 2
        truth = truths[ids[int(middle * 1000 / FRAME_MS)]]
        if hand.status != "verified":
            verdict = f"partial: {hand.problems[0]}"
        else:
            want, got = facts(truth), facts(hand)
            got["shown"].pop(truth.hero, None)
            wrong = [key for key in want if want[key] != got[key]]
            wrong += ["small blind"] * (hand.small_blind not in (truth.small_blind, None))
            names = zip(truth.seats, hand.seats, strict=False)
            wrong += ["names"] * any(b.name not in (a.name or b.name, None) for a, b in names)
            wrong += ["twice"] * (found[truth.id] == "exact")
            verdict = f"wrong: {', '.join(wrong)}" if wrong else "exact"
        if found[truth.id] == "missing" or not verdict.startswith("partial"):
            found[truth.id] = verdict
    return found
