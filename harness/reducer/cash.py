"""The practice table's scenes as a reader would report them, for each way of showing a hand."""

from typing import NamedTuple

from msgspec.structs import replace

from harness.reducer.screens import BOARD, FRAME_MS, batches, reduce
from pipeline.poker.rules import CASH, HouseRules
from pipeline.reducer.config import Display
from railbird.practice.scene import CHAIRS
from railbird.practice.script import scenes

RULES = HouseRules(**CASH, max_rake=0.12, decimals=2, currency="USD", limit_bets_capped=False)
DISPLAY = Display(labels="brief", lag_ms=600, blind_decimals=1)
_LABELS = dict.fromkeys(("show", "muck"), "other")


class Look(NamedTuple):
    """What a client draws."""

    bets: bool = True
    total: bool = True
    pot: bool = True
    heading: bool = True
    """The hand's number and the stakes."""
    spell: object = lambda chips, stakes: str(chips)
    rake: bool = True
    """Whether the pot is shown less the rake."""


FULL = Look()
TOTAL_ONLY = Look(pot=False, heading=False)
STACKS_ONLY = Look(bets=False, total=False, heading=False)
GROSS_POT = Look(rake=False)
LOOKS = {"full": FULL, "total only": TOTAL_ONLY, "stacks only": STACKS_ONLY}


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
    """One screen for each frame."""
    frames, screen = [], None
    unshown = {hand.id: hand.rake for hand in hands if not look.rake}
    for scene in scenes([replace(h, rake=0) if h.id in unshown else h for h in hands], seed):
        frames += [screen] * (-(-scene.time_ms // FRAME_MS) - len(frames))
        is_paid_out = scene.board and scene.pot == unshown.get(scene.record)
        screen = screen_of(replace(scene, pot=0, total=0) if is_paid_out else scene, look)
    return frames


def thinned(frames, every):
    """Batches of every nth frame."""
    return batches(frames, missing={index for index in range(len(frames)) if index % every})


def numbered(sent):
    """An agent numbers only the frames that it sends."""
    return [replace(batch, seq=seq) for seq, batch in enumerate(sent, 1)]


def read_back(sent, **options):
    return [output.record for output in reduce(numbered(sent), RULES, DISPLAY, **options)]
