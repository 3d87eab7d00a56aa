"""Shows logged hands as a client would, field by field, and spoils the readings on request."""

import json
from dataclasses import dataclass
from decimal import Decimal

import msgspec

from harness.pokerth.truth import STREETS
from harness.reducer.dealer import CHIP, DECK
from pipeline.messages import FieldBatch, FieldEvent, Sight
from pipeline.poker.records import Hand, to_json
from pipeline.poker.rules import HouseRules
from pipeline.reducer.config import Display, TableConfig
from pipeline.reducer.table import Reducer, ReducerState

FRAME_MS = 100
HEARTBEAT = 10  # frames
HERO = 1
SEATS = range(1, 11)
BOARD = [f"board{place}" for place in range(1, 6)]
SEAT_FIELDS = ("name", "stack", "bet", "label", "marker", "card1", "card2")
AMOUNTS = ("stack", "bet", "pot", "bets", "total")
LABELS = ["", "fold", "check", "call", "bet", "raise", "all_in", "winner"]
RULES = HouseRules(blind_levels="doubling")
STILL = Display()


class Film:
    """One screen for each frame."""

    def __init__(self, hands, pace=3):
        self.frames, self.starts = [], []
        self._pace = pace
        self._screen = {"game": "0", "hand": "0"}
        for hand in hands:
            self.starts.append(len(self.frames))
            self._show(hand)

    def _hold(self, frames, **changes):
        self._screen = self._screen | changes
        self.frames += [self._screen] * frames

    def _set(self, seat, **fields):
        self._screen = self._screen | {f"{seat}.{name}": str(v) for name, v in fields.items()}

    def _show(self, hand):
        self._open(hand)
        street = "preflop"
        for action in hand["actions"][2:]:
            if action["street"] != street:
                street = action["street"]
                self._sweep(clear_labels=True)
                self._deal(hand["board"][: 2 + STREETS.index(street)])
            self._act(action)
        self._sweep(clear_labels=False)
        for seat in hand["seats"]:
            if seat["cards"] and seat["seat"] != HERO:
                self._set(seat["seat"], card1="", card2="")
        self._hold(1)
        for seat in hand["seats"]:
            if seat["cards"]:
                self._set(seat["seat"], card1=seat["cards"][0], card2=seat["cards"][1])
        for size in range(3, len(hand["board"]) + 1):
            self._deal(hand["board"][:size])
        winners = [s for s in hand["seats"] if s["final_stack"] > self._stacks[s["seat"]]]
        for seat in winners:
            self._set(seat["seat"], label="winner")
        self._hold(self._pace + 1)
        for seat in winners:
            self._set(seat["seat"], stack=seat["final_stack"])
        self._hold(self._pace + 1, pot="0")

    def _open(self, hand):
        self._stacks = {seat["seat"]: seat["stack"] for seat in hand["seats"]}
        self._bets, self._pot = dict.fromkeys(self._stacks, 0), 0
        for seat in SEATS:
            self._set(seat, **dict.fromkeys(SEAT_FIELDS, ""))
        self._set(HERO, own_cards="")
        for seat in hand["seats"]:
            self._set(
                seat["seat"], name=seat["name"], stack=seat["stack"], card1="back", card2="back"
            )
        if HERO in self._stacks:
            first, second = hand.get("holes", {}).get(HERO, ("2c", "3d"))
            self._set(HERO, card1=first, card2=second, own_cards="solid")
        for action, marker in zip(hand["actions"], ("small_blind", "big_blind"), strict=False):
            self._pay(action)
            self._set(action["seat"], marker=marker)
        if hand["button"] in self._stacks:
            self._set(hand["button"], marker="button")
        self._hold(1, pot="0", **dict.fromkeys(BOARD, ""))
        self._hold(self._pace, game=str(hand["game"]), hand=str(hand["hand"]))

    def _pay(self, action):
        seat = action["seat"]
        self._stacks[seat] -= action["chips"]
        self._bets[seat] += action["chips"]
        self._set(seat, stack=self._stacks[seat], bet=self._bets[seat] or "")
        self._hold(0, bets=str(sum(self._bets.values())))

    def _act(self, action):
        seat = action["seat"]
        self._set(seat, label="")
        self._hold(1)
        self._pay(action)
        self._set(seat, label="all_in" if action["all_in"] else action["kind"])
        if action["kind"] == "fold":
            self._set(
                seat, **({"own_cards": "faded"} if seat == HERO else {"card1": "", "card2": ""})
            )
        self._hold(self._pace - 1)

    def _sweep(self, clear_labels):
        self._pot += sum(self._bets.values())
        self._bets = dict.fromkeys(self._bets, 0)
        for seat in self._bets:
            self._set(seat, bet="", **({"label": ""} if clear_labels else {}))
        self._hold(2, pot=str(self._pot), bets="0")

    def _deal(self, cards):
        new = {
            field: card
            for field, card in zip(BOARD, cards, strict=False)
            if not self._screen[field]
        }
        if new:
            self._hold(1, **dict.fromkeys(new, "back"))
            self._hold(1, **dict.fromkeys(new, None))
            self._hold(self._pace, **new)


@dataclass(frozen=True)
class Noise:
    dropped: float = 0
    """The share of field events that vanish without a trace."""
    misread: float = 0
    """The share of frames in which some field starts to be wrong, for one frame or two."""
    gaps: float = 0
    """The share of frames that begin a gap of up to three seconds, reported or not."""


def spoil(frames, noise, rng):
    """The batches that a reader would send of these frames, with the noise in them."""
    missing, reported = set(), set()
    for index in range(len(frames)):
        if rng.random() < noise.gaps:
            missing.update(gap := range(index, index + rng.randint(1, 30)))
            reported.update(gap if rng.random() < 0.5 else ())
    frames, protected = list(frames), set()
    for index, screen in enumerate(frames):
        # A misread just before a gap would seem to last through it: no longer a frame or two.
        if rng.random() < noise.misread and missing.isdisjoint(range(index, index + 3)):
            busy = [field for field, value in screen.items() if value]
            field = rng.choice(busy if rng.random() < 0.8 else list(screen))
            if protected.isdisjoint((at, field) for at in range(index - 1, index + 3)):
                wrong, end = misreading(field, screen, rng), index + rng.randint(1, 2)
                frames[index:end] = [frame | {field: wrong} for frame in frames[index:end]]
                protected.update((at, field) for at in range(index, end + 1))

    def survives(index, event):
        return (index, event.field) in protected or rng.random() >= noise.dropped

    return batches(frames, missing, reported, survives)


def batches(frames, missing=(), reported=(), survives=lambda index, event: True):
    sent, known, seq = [], {}, 0
    for index, screen in enumerate(frames):
        if index in missing:
            seq += index in reported
            continue
        seq += 1
        if index - 1 in reported and index - 1 in missing:
            sent.append(FieldBatch(seq, index * FRAME_MS, sight=Sight.MISSED))
            known = {}
        restate = any(known.get(field) != screen.get(field) for field in ("game", "hand"))
        events = [FieldEvent(f, v) for f, v in screen.items() if restate or known.get(f) != v]
        known = screen
        kept = tuple(event for event in events if survives(index, event))
        if kept or index % HEARTBEAT == 0:
            sent.append(FieldBatch(seq, index * FRAME_MS, kept))
    return [*sent, FieldBatch(seq + 1, len(frames) * FRAME_MS, sight=Sight.CLOSED)]


def misreading(field, screen, rng):
    """Mostly plausible, since nonsense is easy to see through."""
    name, value = field.rpartition(".")[2], screen[field]
    if rng.random() < 0.15:
        return rng.choice([None, ""])
    if name in AMOUNTS:
        others = [v for f, v in screen.items() if v and f.endswith(AMOUNTS)]
        chip = CHIP if "game" in screen else rng.choice([Decimal("0.01"), Decimal("0.25"), 50])
        near = abs(Decimal(value or 0) + chip * rng.choice([-2, -1, 1, 2, 4]))
        return rng.choice([rng.choice(others or ["0"]), str(near), str(rng.randrange(10**6))])
    return rng.choice(
        {
            "game": ["1", "2", "7"],
            "hand": [str(number) for number in range(1, 9)],
            "stakes": ["$0.02/$0.04", "$1/$2 Limit"],
            "name": ["PIayer 1", "Player 8"],
            "label": LABELS,
            "marker": ["button", "small_blind", "big_blind"],
            "own_cards": ["solid", "faded"],
        }.get(name, [*DECK, *["back"] * 10])
    )


def reduce(sent, rules=RULES, display=STILL, *, through_bytes=False):
    """Every output of a reducer. `through_bytes` puts its state down after every batch."""
    scribe, state, outputs = (
        TableConfig("Site", "table", (), rules, None, display),
        ReducerState(),
        [],
    )
    for batch in sent:
        outputs += Reducer(scribe, state).feed(batch)
        if through_bytes:
            state = msgspec.msgpack.decode(msgspec.msgpack.encode(state), type=ReducerState)
    return outputs


def hands_of(outputs):
    return [json.loads(to_json(record)) for record, *_ in outputs if isinstance(record, Hand)]
