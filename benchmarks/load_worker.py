"""`railbird worker`, but no table gains from a crop that another table has shown.

Many copies of one recording would otherwise be cheaper to read than as many real tables.
"""

from structlog.contextvars import get_contextvars

from glyphs.image.crop_cache import CropCache
from railbird.cli.main import main

_get = CropCache.get


def _get_for_this_table(memory, style, crop, read):
    return _get(memory, (get_contextvars().get("stream"), style), crop, read)


if __name__ == "__main__":
    CropCache.get = _get_for_this_table
    main()
