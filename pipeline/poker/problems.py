"""The kinds of reason for which a hand is partial. Programs go by these, people by the sentence."""

from enum import StrEnum, auto


class Problem(StrEnum):
    """The values are stored in records: add to them, and never change one."""

    START_UNSEEN = auto()
    END_UNSEEN = auto()
    TOO_FEW_PLAYERS = auto()
    DEALT_IN_UNCLEAR = auto()
    STACK_UNREAD = auto()
    STACK_ROUNDED = auto()
    STACK_DISPUTED = auto()
    BUTTON_UNPLACED = auto()
    POSTS_UNCLEAR = auto()
    OTHER_GAME = auto()
    STAKES_UNREAD = auto()
    NUMBER_UNSURE = auto()
    CARD_UNREAD = auto()
    CARD_CONFLICT = auto()
    NO_LEGAL_PLAY = auto()
    AMBIGUOUS_PLAY = auto()
    AMOUNT_UNSURE = auto()
    PAYOUT_UNSEEN = auto()
    PAYOUT_WRONG = auto()
    RAKE_UNSURE = auto()
    CASHED_OUT = auto()
    OUT_OF_SIGHT = auto()
    INTERNAL_ERROR = auto()

    # Only histories have these.
    NOT_UNDERSTOOD = auto()
    OUT_OF_TURN = auto()
    BOARD_WRONG = auto()
    OUTSIDE_MONEY = auto()
    CANCELLED = auto()
    MARKED_PARTIAL = auto()
