"""Ways to find a hand that has no number, corrected hands, and hands that were set aside.

`pipeline.store.write.upgrade` then fills the new tables and mends the records.
"""

import sqlalchemy as sa
from alembic import op

from pipeline.store.migrations.tables import create

revision = "2"
down_revision = "1"


def upgrade() -> None:
    # SQLite before 3.35 cannot drop a column, so there Alembic makes the table again.
    with op.batch_alter_table("totals", table_kwargs={"sqlite_with_rowid": False}) as totals:
        totals.drop_column("unadjusted")
    op.add_column("stored_hands", sa.Column("hero", sa.SmallInteger))
    op.add_column("stored_hands", sa.Column("stacks_key", sa.BigInteger))
    op.create_index("hands_by_stacks", "stored_hands", ["stacks_key"])
    create("clues", "hand:int clue:big", "", sqlite_with_rowid=False)
    op.create_index("clues_by_value", "clues", ["clue"])
    create("corrected_hands", "hand:int", "")
    create("former_ids", "id:text", "current_id:text")
    op.create_index("former_ids_by_current", "former_ids", ["current_id"])
    create("set_aside", "key:int", "digest:big time_ms:big cause:text record:text evidence:bytes?")
    op.create_index("set_aside_by_digest", "set_aside", ["digest"], unique=True)
