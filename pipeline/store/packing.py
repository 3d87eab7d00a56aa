"""A count and its chances share one 64-bit number, so that the database sums both at once.

A seat's flags are kept in two such words: the low half holds what was done, and the high half what
could have been. Shifting a word and masking it with ONE_OF_EACH gives one flag's packed pair.
"""

from pipeline.analytics.flags import FLAGS

HALF = 32
LOW_HALF = 2**HALF - 1
ONE_OF_EACH = 1 << HALF | 1
WORDS = ("flags_a", "flags_b")

_FLAGS_A_WORD = 31  # the top bit is a sign
_WORD_FULL = 2**_FLAGS_A_WORD - 1

PLACES = {
    flag: (WORDS[number // _FLAGS_A_WORD], number % _FLAGS_A_WORD)
    for number, flag in enumerate(FLAGS)
}
"""Each flag's word, and its place there."""


def words(did: int, could: int) -> tuple[int, int]:
    return (
        did & _WORD_FULL | (could & _WORD_FULL) << HALF,
        did >> _FLAGS_A_WORD | could >> _FLAGS_A_WORD << HALF,
    )
