"""The first tables."""

import secrets

import sqlalchemy as sa
from alembic import op

from pipeline.store.migrations.tables import create

revision = "1"
down_revision = None

_FLAGS = """
    vpip pfr rfi limp open_limp limp_fold cold_call three_bet fold_to_three_bet
    fold_to_three_bet_after_raising four_bet fold_to_four_bet squeeze steal fold_to_steal
    fold_sb_to_steal fold_bb_to_steal three_bet_steal cbet_flop cbet_turn cbet_river
    fold_to_cbet_flop fold_to_cbet_turn fold_to_cbet_river call_cbet_flop call_cbet_turn
    call_cbet_river raise_cbet_flop raise_cbet_turn raise_cbet_river donk_flop donk_turn donk_river
    check_raise_flop check_raise_turn check_raise_river probe_turn wwsf wtsd wsd"""


def upgrade() -> None:
    create("meta", "key:text", "value:text")
    op.execute("INSERT INTO meta VALUES ('totalled_up_to', '0')")
    op.execute(f"INSERT INTO meta VALUES ('store_id', '{secrets.token_hex(8)}')")
    create(
        "games",
        "key:int",
        "currency:text betting:text tournament:bool small_blind:big? big_blind:big? players:small",
    )
    create("names", "key:int", "site:text name:text person:int watched:bool folded:text")
    op.create_index("names_by_name", "names", ["name", "site"], unique=True)
    op.create_index("names_by_person", "names", ["person"])
    create(
        "stored_hands",
        "key:int",
        """id:text site:text hand_id:text? match_key:big verified:bool time_ms:big? game:int
        table_name:text tournament:text? small_blind:big? big_blind:big? board:text reached:small
        pot:big? rake:big?""",
    )
    op.create_index("hands_by_id", "stored_hands", ["id"], unique=True)
    op.create_index("hands_by_number", "stored_hands", ["hand_id"])
    op.create_index("hands_by_match", "stored_hands", ["match_key"])
    op.create_index(
        "hands_by_time",
        "stored_hands",
        ["time_ms", "key"],
        postgresql_ops={"time_ms": "NULLS FIRST"},
    )
    op.create_index(
        "hands_in_doubt",
        "stored_hands",
        ["time_ms", "key"],
        sqlite_where=sa.text("verified = 0"),
        postgresql_where=sa.text("NOT verified"),
    )
    create("records", "hand:int", "record:text")
    create("tags", "hand:int tag:text", "")
    create(
        "seat_facts",
        "hand:int seat:int",
        """name:int? game:int verified:bool time_ms:big? position:text flags_a:big flags_b:big
        bets:small calls:small folds:small reached:small stack:big? cards:text? category:text?
        rank:small? net:big? adjusted:big? equity:real? net_bb:real?""",
        sqlite_with_rowid=False,
    )
    op.create_index("seats_by_name", "seat_facts", ["name", "hand"])
    create("timings", "hand:int turn:int", "seat:int name:int kind:text seconds:real")
    op.create_index("timings_by_name", "timings", ["name", "kind", "seconds"])
    create(
        "totals",
        "name:int game:int position:text",
        """hands:big settled:big net:big adjusted:big unadjusted:big showdown_net:big bets:big
        calls:big folds:big net_bb:real net_bb_squared:real """
        + " ".join(f"{flag}:big" for flag in _FLAGS.split()),
        sqlite_with_rowid=False,
    )
    create("busy_names", "name:int", "")
    results = "hands:big net:big adjusted:big showdown_net:big"
    create("ledger", "name:int game:int hour:int", results, sqlite_with_rowid=False)
    create("holdings", "name:int cards:text", "times:big", sqlite_with_rowid=False)
    create("unstudied", "hand:int", "")
    figures = "hs:real ppot:real npot:real ehs:real"
    create("street_strengths", "hand:int seat:int street:text", figures, sqlite_with_rowid=False)
    create("model_counts", "name:int fact:int", "times:big", sqlite_with_rowid=False)
    create("player_notes", "key:int", "name:int time_ms:big text:text")
    create("evidence", "hand:int", "kept_us:big size:int data:bytes")
