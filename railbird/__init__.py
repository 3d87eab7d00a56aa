"""Railbird watches Texas Hold'em tables on a screen and writes down every hand.

from railbird import Hand, subscribe

for record in subscribe():
    if isinstance(record, Hand):
        print(record.hand_id, record.status)
"""

from glyphs.errors import RailbirdError
from pipeline.poker.betting import Kind, Street
from pipeline.poker.ranks import Category
from pipeline.poker.records import (
    Action,
    BettingRecord,
    Hand,
    Pot,
    PrebettingRecord,
    Record,
    Seat,
    Share,
    ShowdownRecord,
    Shown,
    Status,
)
from railbird._subscription import Subscription, subscribe

__all__ = [
    "Action",
    "BettingRecord",
    "Category",
    "Hand",
    "Kind",
    "Pot",
    "PrebettingRecord",
    "RailbirdError",
    "Record",
    "Seat",
    "Share",
    "ShowdownRecord",
    "Shown",
    "Status",
    "Street",
    "Subscription",
    "subscribe",
]
