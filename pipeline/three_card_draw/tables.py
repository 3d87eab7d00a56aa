"""Where the network's numbers come from. The command line names these without loading NumPy."""

from enum import StrEnum


class Tables(StrEnum):
    JENSEN = "jensen"
    DERIVED = "derived"
