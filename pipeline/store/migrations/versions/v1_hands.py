"""Hands, their players and the evidence of partial ones."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_COUNTS = (
    "vpip",
    "vpip_chances",
    "pfr",
    "pfr_chances",
    "postflop_bets",
    "postflop_calls",
    "postflop_folds",
)


def _of_a_hand() -> sa.Column[str]:
    return sa.Column(
        "hand", sa.String, sa.ForeignKey("hands.id", ondelete="CASCADE"), primary_key=True
    )


def upgrade() -> None:
    meta = op.create_table(
        "meta",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.bulk_insert(meta, [{"key": "store_id", "value": secrets.token_hex(8)}])
    op.create_table(
        "hands",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("site", sa.String, nullable=False),
        sa.Column("hand_id", sa.String),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("time_ms", sa.BigInteger, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_index("hands_by_number", "hands", ["hand_id", "site"])
    op.create_index("hands_by_time", "hands", ["time_ms"])
    op.create_table("hand_tags", _of_a_hand(), sa.Column("tag", sa.String, primary_key=True))
    op.create_table(
        "hand_players",
        _of_a_hand(),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("site", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("currency", sa.String, nullable=False),
        sa.Column("net", sa.BigInteger, nullable=False),
        sa.Column("shown_rank", sa.Integer),
        sa.Column("shown_category", sa.String),
        *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
    )
    op.create_index("hand_players_by_name", "hand_players", ["name", "site"])
    op.create_table(
        "evidence",
        _of_a_hand(),
        sa.Column("kept_us", sa.BigInteger, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
