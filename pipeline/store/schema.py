"""The tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

from pipeline.analytics.stats import Tally

metadata = MetaData()

meta = Table(
    "meta",
    metadata,
    Column("key", String, primary_key=True),
    Column("value", Text, nullable=False),
)

hands = Table(
    "hands",
    metadata,
    Column("id", String, primary_key=True),
    Column("site", String, nullable=False),
    Column("hand_id", String),
    Column("status", String, nullable=False),
    Column("time_ms", BigInteger, nullable=False),
    Column("record", Text, nullable=False),  # the truth; all else can be rebuilt from it
    Index("hands_by_number", "hand_id", "site"),
    Index("hands_by_time", "time_ms"),
)


def _of_a_hand() -> Column[str]:
    return Column("hand", ForeignKey("hands.id", ondelete="CASCADE"), primary_key=True)


hand_tags = Table("hand_tags", metadata, _of_a_hand(), Column("tag", String, primary_key=True))

hand_players = Table(
    "hand_players",
    metadata,
    _of_a_hand(),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("site", String, nullable=False),
    Column("name", String, nullable=False),
    Column("currency", String, nullable=False),
    Column("net", BigInteger, nullable=False),
    Column("shown_rank", Integer),
    Column("shown_category", String),
    *(Column(name, Integer, nullable=False) for name in Tally._fields),
    Index("hand_players_by_name", "name", "site"),
)

evidence = Table(
    "evidence",
    metadata,
    _of_a_hand(),
    Column("kept_us", BigInteger, nullable=False),
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
