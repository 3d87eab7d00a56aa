"""The statistics, and what people call them. The store, the reports and the pages follow this.

To add one, put it at the end of FLAGS and call `chance` for it in `stats.py`. A store gets its
column when it is next opened, and `railbird rebuild` counts it in the hands stored before.
"""

PREFLOP, EACH_STREET, OVERALL = "Before the flop", "After the flop", "Overall"
POSTFLOP_STREETS = ("flop", "turn", "river")


def _on_each_street(name: str, label: str) -> dict[str, tuple[str, str]]:
    return {f"{name}_{street}": (EACH_STREET, f"{label} {street}") for street in POSTFLOP_STREETS}


FLAGS = {
    "vpip": (PREFLOP, "VPIP"),
    "pfr": (PREFLOP, "PFR"),
    "rfi": (PREFLOP, "Raise first in"),
    "limp": (PREFLOP, "Limp"),
    "open_limp": (PREFLOP, "Limp first in"),
    "limp_fold": (PREFLOP, "Limp-fold"),
    "cold_call": (PREFLOP, "Cold call"),
    "three_bet": (PREFLOP, "3-bet"),
    "fold_to_three_bet": (PREFLOP, "Fold to any 3-bet"),
    "fold_to_three_bet_after_raising": (PREFLOP, "Raise, fold to 3-bet"),
    "four_bet": (PREFLOP, "4-bet"),
    "fold_to_four_bet": (PREFLOP, "Fold to 4-bet"),
    "squeeze": (PREFLOP, "Squeeze"),
    "steal": (PREFLOP, "Steal"),
    "fold_to_steal": (PREFLOP, "Fold to steal"),
    "fold_sb_to_steal": (PREFLOP, "Fold SB to steal"),
    "fold_bb_to_steal": (PREFLOP, "Fold BB to steal"),
    "three_bet_steal": (PREFLOP, "3-bet a steal"),
    **_on_each_street("cbet", "C-bet"),
    **_on_each_street("fold_to_cbet", "Fold to c-bet"),
    **_on_each_street("call_cbet", "Call c-bet"),
    **_on_each_street("raise_cbet", "Raise c-bet"),
    **_on_each_street("donk", "Donk bet"),
    **_on_each_street("check_raise", "Check-raise"),
    "probe_turn": (OVERALL, "Probe bet on the turn"),
    "wwsf": (OVERALL, "Won when saw flop"),
    "wtsd": (OVERALL, "Went to showdown"),
    "wsd": (OVERALL, "Won at showdown"),
}
"""Those that a hand counts towards or not. The store keeps up to 62 as bits, in this order."""
BIT = {name: 1 << place for place, name in enumerate(FLAGS)}

_RATIOS = {"af": (OVERALL, "Aggression factor"), "afq": (OVERALL, "Aggression frequency")}
GROUPS = {
    heading: {name: label for name, (own, label) in (_RATIOS | FLAGS).items() if own == heading}
    for heading in (PREFLOP, EACH_STREET, OVERALL)
}
"""Every statistic's label, under its heading."""
MAIN = {"vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet", "af": "AF", "wtsd": "WTSD"}
"""The columns of a list of players."""
