"""Hands with something special about them, and their nets as worked out by hand."""

from tests.histories.texts import stars

THREE = "A 100, B 100, C 100"
BLINDS = "A: posts small blind $1; B: posts big blind $2; "
ALL_IN = (
    BLINDS
    + "C: raises $98 to $100 and is all-in; A: folds; B: calls $98 and is all-in; flop; turn;"
)
SHOWS = "B: shows [As Ad] (x); C: shows [Qs Qd] (x);"
TOURNAMENT = "Tournament #77, $5+$1 USD Hold'em No Limit - Level II (1/2) - 2026/07/01 12:00:00 ET"
PLAIN = stars(
    THREE,
    BLINDS + "*** HOLE CARDS ***; Dealt to A [5h 5s]; C: raises $4 to $6; A: folds; B: calls $4;"
    "flop; B: checks; C: bets $8; B: calls $8; turn; B: checks; C: checks; river; B: bets $10;"
    "C: calls $10; *** SHOW DOWN ***;" + SHOWS + "B collected $47 from pot",
    49,
    2,
)

CASES = {
    "rake": (PLAIN, {"A": "-1", "B": "23", "C": "-24"}),
    "a return that the text omits": (
        stars(THREE, BLINDS + "C: raises $4 to $6; A: folds; B: folds; C collected $5 from pot", 5),
        {"A": "-1", "B": "-2", "C": "3"},
    ),
    "a return that the text counts as winnings": (
        stars(THREE, BLINDS + "C: raises $4 to $6; A: folds; B: folds; C collected $9 from pot", 9),
        {"A": "-1", "B": "-2", "C": "3"},
    ),
    "winnings in the summary only": (
        stars(THREE, BLINDS + "C: folds; A: folds", 2, summary="Seat 2: B (big blind) won ($2)"),
        {"A": "-1", "B": "1"},
    ),
    "a walk with no small blind": (
        stars(
            THREE, "A: posts big blind $2; B: folds; C: folds; Uncalled bet ($2) returned to A", 0
        ),
        {},
    ),
    "a straddle": (
        stars(
            THREE + ", D 100",
            BLINDS + "C: posts straddle $4; D: calls $4; A: folds; B: folds; C: raises $8 to $12;"
            "D: folds; C collected $11 from pot",
            11,
        ),
        {"A": "-1", "B": "-2", "C": "7", "D": "-4"},
    ),
    "dead blinds": (
        stars(
            THREE + ", D 100",
            BLINDS + "C: posts small & big blinds $3; D: posts small blind $1; C: checks;"
            "D: raises $4 to $6; A: folds; B: folds; C: folds; D collected $9 from pot",
            9,
        ),
        {"A": "-1", "B": "-2", "C": "-3", "D": "6"},
    ),
    "a cash player who sits out": (
        stars(
            "A 9, X 9 is sitting out, B 9, C 9",
            BLINDS + "C: folds; A: folds; B collected $2 from pot",
            2,
        ),
        {"A": "-1", "B": "1"},
    ),
    "all in for part of an ante": (
        stars(
            "A 100, B 100, C 0.50",
            "A: posts the ante $1; B: posts the ante $1; C: posts the ante $0.50 and is all-in;"
            + BLINDS
            + "A: folds; flop; turn; river; B: shows [Qs Qd] (x); C: shows [As Ad] (x);"
            "B collected $3 from side pot; C collected $1.50 from main pot",
            "4.50",
        ),
        {"A": "-2", "B": "1", "C": "1"},
    ),
    "an absent big blind who is all in, and folded": (
        stars(
            "A 100, B 1.50, C 100",
            "A: posts small blind $1; B: posts big blind $1.50 and is all-in; C: raises $2 to $4;"
            "A: calls $3; B: folds; flop; A: bets $2; C: folds; A collected $9.50 from pot",
            "9.50",
            heading=TOURNAMENT,
        ),
        {"A": "5.50", "B": "-1.50", "C": "-4"},
    ),
    "a call of only what a short blind posted": (
        stars(
            "A 100, B 1.50, C 100",
            "A: posts small blind $1; B: posts big blind $1.50 and is all-in; C: folds;"
            "A: calls $0.50; flop; turn; river; A: shows [As Ad] (x); B: shows [Qs Qd] (x);"
            "A collected $3 from pot",
            3,
        ),
        {"A": "1.50", "B": "-1.50"},
    ),
    "a check-raise of a short all-in bet": (
        stars(
            "A 100, B 3, C 100",
            BLINDS + "C: calls $2; A: calls $1; B: checks; flop; A: checks;"
            "B: bets $1 and is all-in; C: calls $1; A: raises $9 to $10; C: folds; turn; river;"
            "A: shows [Qs Qd] (x); B: shows [As Ad] (x); B collected $9 from pot",
            9,
        ),
        {"A": "-3", "B": "6", "C": "-3"},
    ),
    "a split side pot": (
        stars(
            "A 10, B 100, C 100",
            BLINDS
            + "C: raises $18 to $20; A: calls $9 and is all-in; B: calls $18; flop; B: checks;"
            "C: checks; turn; B: checks; C: checks; river; B: checks; C: checks;"
            "B: shows [Qs Qd] (x); C: shows [Qh Qc] (x); B collected $9.75 from side pot;"
            "C collected $9.74 from side pot; A: shows [As Ad] (x);"
            "A collected $28.50 from main pot",
            50,
            "2.01",
        ),
        {"A": "18.50", "B": "-10.25", "C": "-10.26"},
    ),
    "run twice": (
        stars(
            THREE,
            ALL_IN
            + "*** FIRST RIVER *** [2c 7d Jh 9s] [Kd]; *** SECOND RIVER *** [2c 7d Jh 9s] [Qc];"
            + SHOWS
            + "B collected $99.50 from pot;"
            + SHOWS
            + "C collected $99.50 from pot",
            201,
            2,
        ),
        {"A": "-1", "B": "-0.50", "C": "-0.50"},
    ),
    "the winner cashes out": (
        stars(
            THREE,
            ALL_IN + "river;" + SHOWS + "B cashed out the hand for $180 | Cash Out Fee $2",
            201,
            2,
        ),
        {"A": "-1", "B": "80", "C": "-100"},
    ),
    "the loser cashes out": (
        stars(
            THREE,
            ALL_IN + "river;" + SHOWS + "B collected $199 from pot; C cashed out the hand for $9",
            201,
            2,
        ),
        {"A": "-1", "B": "99", "C": "-91"},
    ),
    "a cash-out beside a pot that is won": (
        stars(
            THREE,
            ALL_IN + "river;" + SHOWS + "B collected $150 from pot; B cashed out the hand for $40",
            201,
            2,
        ),
        {"A": "-1", "B": "90", "C": "-100"},
    ),
    "both cash out, as GGPoker words it": (
        stars(
            THREE,
            ALL_IN + "B: Chooses to EV Cashout; river; B: Pays Cashout Risk ($19);"
            "C: Receives Cashout ($9);" + SHOWS + "B collected $199 from pot",
            201,
            2,
        ),
        {"A": "-1", "B": "80", "C": "-91"},
    ),
    "the better hand is mucked": (
        stars(
            THREE,
            ALL_IN + "river; C: shows [Qs Qd] (x); B: mucks hand; C collected $201 from pot",
            201,
            summary="Seat 2: B (big blind) mucked [As Ad]",
        ),
        {"A": "-1", "B": "-100", "C": "101"},
    ),
    "the winner's cards are not recorded": (
        stars(THREE, ALL_IN + "river; C: shows [Qs Qd] (x); B collected $201 from pot", 201),
        {"A": "-1", "B": "101", "C": "-100"},
    ),
    "a cap": (
        stars(
            THREE,
            BLINDS + "C: raises $38 to $40 and has reached the $40 cap; A: folds; B: calls $38;"
            "flop; turn; river;" + SHOWS + "B collected $81 from pot",
            81,
            heading="Hold'em No Limit ($1/$2 - $40 Cap -  USD) - 2026/07/01 12:00:00 ET",
        ),
        {"A": "-1", "B": "41", "C": "-40"},
    ),
    "pot-limit": (
        stars(
            THREE,
            BLINDS + "C: raises $5 to $7; A: raises $16 to $23; B: folds; C: folds;"
            "A collected $16 from pot",
            16,
            heading="Hold'em Pot Limit (€1/€2 EUR) - 2026/07/01 12:00:00 ET",
        ).replace("$", "€"),
        {"A": "9", "B": "-2", "C": "-7"},
    ),
    "fixed-limit": (
        stars(
            THREE,
            BLINDS
            + "C: raises $2 to $4; A: folds; B: calls $2; flop; B: bets $2; C: calls $2; turn;"
            "B: bets $4; C: raises $4 to $8; B: folds; C collected $21 from pot",
            21,
            heading="Hold'em Limit ($2/$4 USD) - 2026/07/01 12:00:00 ET",
        ),
        {"A": "-1", "B": "-10", "C": "11"},
    ),
    "heads-up with the button on the big blind": (
        stars("A 40, B 40", BLINDS + "A: folds; B collected $2 from pot", 2),
        {"A": "-1", "B": "1"},
    ),
    "a button that the blinds contradict": (
        stars(
            THREE + ", D 100",
            BLINDS + "C: folds; D: calls $2; A: folds; B: checks; flop; B: bets $2; D: folds;"
            "B collected $5 from pot",
            5,
            button=3,
        ),
        {"A": "-1", "B": "3", "D": "-2"},
    ),
    "play money with thousands": (
        stars(
            "A 10,000, B 1,234,567, C 9",
            BLINDS + "C: folds; A: raises $1,998 to $2,000; B: folds; A collected $4 from pot",
            4,
            heading="Hold'em No Limit (1/2) - 2026/07/01 12:00:00 ET",
        ).replace("$", ""),
        {"A": "2", "B": "-2"},
    ),
}
