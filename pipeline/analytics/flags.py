"""The statistics that a hand either counts towards or not. docs/queries.md defines each."""

from enum import StrEnum, auto


class Flag(StrEnum):
    """The store keeps these as bits, in this order: add new ones at the end."""

    VPIP = auto()
    PFR = auto()
    RFI = auto()
    LIMP = auto()
    OPEN_LIMP = auto()
    LIMP_FOLD = auto()
    COLD_CALL = auto()
    THREE_BET = auto()
    FOLD_TO_THREE_BET = auto()
    FOLD_TO_THREE_BET_AFTER_RAISING = auto()
    FOUR_BET = auto()
    FOLD_TO_FOUR_BET = auto()
    SQUEEZE = auto()
    STEAL = auto()
    FOLD_TO_STEAL = auto()
    FOLD_SB_TO_STEAL = auto()
    FOLD_BB_TO_STEAL = auto()
    THREE_BET_STEAL = auto()
    CBET_FLOP = auto()
    CBET_TURN = auto()
    CBET_RIVER = auto()
    FOLD_TO_CBET_FLOP = auto()
    FOLD_TO_CBET_TURN = auto()
    FOLD_TO_CBET_RIVER = auto()
    CALL_CBET_FLOP = auto()
    CALL_CBET_TURN = auto()
    CALL_CBET_RIVER = auto()
    RAISE_CBET_FLOP = auto()
    RAISE_CBET_TURN = auto()
    RAISE_CBET_RIVER = auto()
    DONK_FLOP = auto()
    DONK_TURN = auto()
    DONK_RIVER = auto()
    CHECK_RAISE_FLOP = auto()
    CHECK_RAISE_TURN = auto()
    CHECK_RAISE_RIVER = auto()
    PROBE_TURN = auto()
    WWSF = auto()
    WTSD = auto()
    WSD = auto()


BIT = {flag.value: 1 << place for place, flag in enumerate(Flag)}
