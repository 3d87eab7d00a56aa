"""Queries, checked against the same question asked of the records in plain Python."""

import csv
import io
import re
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from msgspec.structs import replace
from pytest import approx

from harness import casino
from pipeline.store import schema
from pipeline.store.database import writing
from railbird import Filter, Name, RailbirdError
from tests.histories.cases import CASES, PLAIN
from tests.histories.texts import one, written
from tests.store.test_hands import FIRST, SECOND, THIRD, changed

HANDS = casino.hands(400)[:200]


def seat_of(hand, name="Zoë"):
    return next((seat for seat in hand.seats if seat.name == name), None)


def three_bets_from_the_big_blind(hand):
    raisers = [a.seat for a in hand.actions if (a.street, a.kind) == ("preflop", "raise")]
    blind = next(a.seat for a in hand.actions if a.kind == "post_bb")
    return raisers[1:2] == [blind] and next(s.net for s in hand.seats if s.seat == blind) < 0


def is_first_after_the_blinds(hand):
    blind = next(a.seat for a in hand.actions if a.kind == "post_bb")
    first = min(hand.seats, key=lambda seat: (seat.seat <= blind, seat.seat))
    return 3 <= len(hand.seats) <= 8 and first.name == "Zoë"


QUESTIONS = [
    (Filter(player="zoë"), seat_of),
    (Filter(player="Zoë", result="won"), lambda h: seat_of(h) and seat_of(h).net > 0),
    (Filter(seat="any", position="BB", did="3-bet", result="lost"), three_bets_from_the_big_blind),
    (
        Filter(since="2026-01-10", until=date(2026, 1, 12)),
        lambda h: 10 <= h.time.day <= 12 and h.time.month == 1,
    ),
    (Filter(until=datetime(2026, 1, 1, 7, tzinfo=UTC)), lambda h: h in HANDS[:2]),
    (
        Filter(betting="limit", table_size="2-4"),
        lambda h: h.limit == "fixed-limit" and len(h.seats) < 5,
    ),
    (Filter(stakes="$.25/$.5".replace("$", ""), site="pokerstars", currency="$"), lambda h: True),
    (Filter(stakes="NL50"), lambda h: h.limit == "no-limit"),
    (Filter(since="2026-02", until="2026-02"), lambda h: h.time.month == 2),
    (Filter(player="Zoë", position="utg", table_size="3-8"), is_first_after_the_blinds),
    (Filter(board="K k"), lambda h: [card[0] for card in h.board].count("K") > 1),
    (Filter(board="10♥"), lambda h: "Th" in h.board),
    (Filter(min_pot="20bb", max_pot=60), lambda h: 10 <= sum(pot.amount for pot in h.pots) <= 60),
    (Filter(seat="any", street="turn"), lambda h: len(h.board) > 3),
    (
        Filter(seat="any", category="flush,full house"),
        lambda h: any(s.category in ("flush", "full house") for s in h.shown),
    ),
    (
        Filter(seat="any", cards="22+"),
        lambda h: any(s.cards and s.cards[0][0] == s.cards[1][0] for s in h.seats),
    ),
    (
        Filter(player="Zoë", declined="wtsd"),
        lambda h: (
            seat_of(h)
            and h.board
            and not any(
                (a.seat, a.street, a.kind) == (seat_of(h).seat, "preflop", "fold")
                for a in h.actions
            )
            and seat_of(h).seat not in [shown.seat for shown in h.shown]
        ),
    ),
]


@pytest.mark.slow
def test_filters_select_the_hands_that_they_name(tracker):
    tracker.take(written(HANDS, "jsonl"))
    for which, holds in QUESTIONS:
        expected = [hand for hand in HANDS if holds(hand)]
        assert expected
        assert list(tracker.hands(which)) == expected, which
        assert tracker.count_hands(which) == len(expected)
    assert list(tracker.hands(sort="newest", limit=2, offset=1)) == HANDS[-2:-4:-1]
    assert list(tracker.hands(Filter(stakes="tournament"))) == []
    assert tracker.hand(HANDS[7].hand_id) == tracker.hand(HANDS[7].id[:7]) == HANDS[7]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("which", "message"),
    [
        (Filter(player="Bb"), "no player is called 'Bb'"),
        (Filter(since="2026-13"), "a date is like"),
        (Filter(did="cbet"), "unknown statistic 'cbet': try cbet_"),
        (Filter(position="dealer"), "try ep, mp"),
        (Filter(since="1/2/2024"), "a date is like"),
        (Filter(stakes="50"), "stakes are like"),
        (Filter(board="Zz"), "is neither"),
        (Filter(min_pot="much"), "not an amount"),
    ],
)
def test_a_bad_filter_is_explained(tracker, which, message):
    with pytest.raises(RailbirdError, match=message):
        list(tracker.hands(which))


def test_hands_are_sorted_by_size_and_in_big_blinds_once_currencies_mix(tracker):
    tracker.take(written(HANDS, "jsonl"))
    zoe, nets = Filter(player="Zoë"), sorted(seat_of(h).net for h in HANDS if seat_of(h))
    assert [seat_of(h).net for h in tracker.hands(zoe, sort="lost", limit=5, offset=1)] == nets[1:6]
    assert [seat_of(h).net for h in tracker.hands(zoe, sort="won")] == nets[::-1]
    ((hand, seat),) = tracker.hands_with_seats(Filter(seat="any"), sort="won", limit=1)
    best = max(one.net for each in HANDS for one in each.seats)
    assert [one.net for one in hand.seats if one.seat == seat] == [best]

    def pots(which=Filter()):  # noqa: B008
        found = tracker.hands(which, sort="pot")
        return [(sum(pot.amount for pot in hand.pots), hand.big_blind) for hand in found]

    tracker.take(CASES["rake"][0] + CASES["play money with thousands"][0])
    amounts = [pot for pot, _ in pots(Filter(currency="USD"))]
    assert amounts == sorted(amounts, reverse=True)
    blinds = [pot / blind for pot, blind in pots()]
    assert blinds == sorted(blinds, reverse=True)


def test_utg_selects_alike_from_the_totals_and_from_the_seats(tracker):
    tracker.take(written(HANDS, "jsonl"))
    for since in None, "2000-01":
        own = tracker.player("Zoë", Filter(position="utg", table_size="3-8", since=since))
        assert own.hands == sum(map(is_first_after_the_blinds, HANDS))


def test_real_money_comes_before_more_hands_of_play_money(tracker):
    play = CASES["play money with thousands"][0]
    tracker.take(CASES["rake"][0] + play + re.sub(r"Hand #\d+", "Hand #7", play))
    found = [(won.currency, won.hands) for won in tracker.player("A").winnings]
    assert found == [("USD", 1), ("play", 2)]


@pytest.mark.parametrize("typed", ["madmax", "Mad", "MAX", "mad mix"])
def test_a_name_is_suggested_from_a_part_or_a_likeness(tracker, typed):
    tracker.take(PLAIN.replace("B:", "Mad Max:").replace("B ", "Mad Max "))
    with pytest.raises(RailbirdError, match=r"did you mean 'Mad Max'\?"):
        tracker.player(typed)


def test_the_spreadsheet_of_hands_has_a_row_for_each_from_the_players_seat(tracker):
    tracker.take(written(HANDS, "jsonl"))
    own = [(hand, seat) for hand in HANDS if (seat := seat_of(hand, "=1+1"))]
    for anonymise in False, True:
        tracker.export(file := io.StringIO(), "csv", Filter(player="=1+1"), anonymise=anonymise)
        rows = list(csv.DictReader(io.StringIO(file.getvalue())))
        expected = [(hand.hand_id, seat.net) for hand, seat in own]
        assert [(row["hand_id"], Decimal(row["net"])) for row in rows] == expected
        assert ({row["player"] for row in rows} == {"'=1+1"}) != anonymise
        assert ("=1+1" in file.getvalue()) != anonymise
        assert not any(row["winners"].startswith("=") for row in rows)


@pytest.mark.slow
def test_totals_seats_and_views_agree_with_the_records(tracker):
    tracker.take(written(HANDS, "pokerstars"))
    players = list(tracker.players())
    dealt = Counter(seat.name for hand in HANDS for seat in hand.seats)
    assert {player.name: player.hands for player in players} == dealt
    assert [player.hands for player in players] == sorted(dealt.values(), reverse=True)
    assert list(tracker.players(Filter(since="2000-01-01"))) == players
    assert list(tracker.players(limit=2, offset=1)) == players[1:3]

    zoe, own = tracker.player("Zoë"), [hand for hand in HANDS if seat_of(hand)]
    (won,) = zoe.winnings
    shown = [hand for hand in own if seat_of(hand).seat in [s.seat for s in hand.shown]]
    assert won.net == sum(seat_of(hand).net for hand in own) == won.showdown + won.non_showdown
    assert won.showdown == sum(seat_of(hand).net for hand in shown)
    assert won.bb_per_100 == approx(float(won.net) / 0.5 / len(own) * 100)
    for by, label in (
        ("table-size", lambda h: str(len(h.seats))),
        ("month", lambda h: f"{h.time:%Y-%m}"),
    ):
        groups = tracker.breakdown(by, Filter(player="Zoë"))
        assert {group.group: group.hands for group in groups} == Counter(map(label, own))
    for by in ("position", "stakes", "day"):
        groups = tracker.breakdown(by, Filter(player="Zoë"))
        assert sum(group.stats["vpip"].count for group in groups) == zoe.stats["vpip"].count

    def value(query):
        return list(tracker.sql(query))[1][0]

    assert value("SELECT count(vpip) FROM seats WHERE player = 'Zoë'") == zoe.stats["vpip"].chances
    assert float(value("SELECT net FROM players WHERE player LIKE 'Z%'")) == approx(float(won.net))
    assert value("SELECT count(*) FROM actions") == sum(len(hand.actions) for hand in HANDS)
    assert str(value("SELECT max(time) FROM hands")) == f"{HANDS[-1].time:%Y-%m-%d %H:%M:%S}"


def test_currencies_are_never_summed_and_partial_hands_count_only_when_asked_for(tracker):
    texts = [CASES[case][0] for case in ("rake", "pot-limit", "play money with thousands")]
    tracker.take("".join(texts) + PLAIN.replace("#1234567", "#7")[:400])
    assert {won.currency: won.net for won in tracker.player("A").winnings} == {
        "USD": -1,
        "EUR": 9,
        "play": 2,
    }
    both = tracker.player("A", Filter(status="any"))
    assert (both.hands, both.stats["vpip"].chances, both.winnings) == (
        4,
        4,
        tracker.player("A").winnings,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM stored_hands",
        "SELECT 1; DELETE FROM stored_hands",
        "SELECT 1; COMMIT; DELETE FROM stored_hands",
        "WITH gone AS (DELETE FROM stored_hands RETURNING 1) SELECT * FROM gone",
        "DROP VIEW hands",
        "PRAGMA query_only = OFF",
        "SELEC 1",
        "",
    ],
)
def test_sql_only_reads(tracker, query):
    tracker.take(PLAIN)
    with pytest.raises(RailbirdError):
        list(tracker.sql(query))
    assert tracker.take(PLAIN.replace("#1234567", "#7")).stored == 1
    assert tracker.count_hands() == 2


def test_aliases_join_statistics_and_notes_and_can_be_undone(tracker):
    tracker.take(
        PLAIN + PLAIN.replace("#1234567", "#7").replace("B:", "b';--:").replace("B ", "b';-- ")
    )
    tracker.add_note("b';--", "Calls\ntoo much")
    tracker.add_alias("B", "b';--")
    assert tracker.player("b';--") == tracker.player("B")
    assert (tracker.player("B").hands, tracker.count_hands(Filter(player="B"))) == (2, 2)
    assert [note.text for note in tracker.notes("B")] == ["Calls\ntoo much"]
    assert tracker.aliases() == [[Name("B", "PokerStars"), Name("b';--", "PokerStars")]]
    with pytest.raises(RailbirdError, match="two players"):
        tracker.add_alias("B", "C")
    tracker.remove_alias("B")
    assert (tracker.player("B").hands, tracker.notes("B"), tracker.aliases()) == (1, [], [])
    tracker.remove_note("b';--", 1)
    assert tracker.notes("b';--") == []


def test_a_name_on_two_sites_is_two_players_until_they_are_joined(tracker):
    tracker.take(PLAIN + PLAIN.replace("PokerStars", "Full Tilt"))
    with pytest.raises(RailbirdError, match="could be"):
        tracker.player("A")
    assert tracker.player("A", Filter(site="full tilt")).hands == 1
    tracker.add_alias("A", "A", site="PokerStars", alias_site="Full Tilt")
    assert tracker.player("A").hands == 2


def test_only_look_alikes_that_were_read_from_a_screen_and_never_met_are_offered(tracker):
    def renamed(hand, *names):
        return changed(
            hand, seats=tuple(replace(s, name=n) for s, n in zip(hand.seats, names, strict=True))
        )

    watched = [renamed(FIRST, "Ill", "lll", "Longna…"), renamed(SECOND, "c0rn", "Zoe", "Longname")]
    tracker.take(written([*watched, renamed(THIRD, "com", "Zed", "Zoë")], "jsonl"))
    tracker.take(PLAIN + PLAIN.replace("#1234567", "#7").replace("B:", "b:").replace("B ", "b "))
    offered = {frozenset(one.name for one in pair) for pair in tracker.lookalikes()}
    assert offered == set(
        map(frozenset, [("Longna…", "Longname"), ("c0rn", "com"), ("Zoe", "Zoë")])
    )
    tracker.add_alias("Zoë", "Zoe")
    assert tracker.lookalikes("Zoe") == []


def test_time_taken_by_kind_of_action(tracker):
    tracker.take(written([FIRST, SECOND, THIRD], "jsonl") + written([one(PLAIN)], "jsonl"))
    folds = [
        a.seconds
        for h in (FIRST, SECOND, THIRD)
        for a in h.actions
        if (a.seat, a.kind) == (3, "fold")
    ]
    fold = tracker.timing(Filter(player="P3"))[0]
    assert (fold.kind, fold.actions, fold.seconds) == ("fold", 2, approx(sum(folds) / 2))
    assert tracker.timing(Filter(player="P3", position="btn"))[0].actions == 1
    assert tracker.timing(Filter(player="A")) == []


def test_the_spreadsheet_has_counts_and_keeps_formulas_as_text(tracker):
    tracker.take(written(HANDS, "jsonl"))
    tracker.export(file := io.StringIO(), "players-csv")
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(file.getvalue()))}
    player = tracker.player("=1+1")
    assert int(rows["'=1+1"]["pfr_chances"]) == player.stats["pfr"].chances
    assert Decimal(rows["'=1+1"]["net"]) == player.winnings[0].net
    tracker.export(file := io.StringIO(), "players-csv", anonymise=True)
    assert "Zoë" not in file.getvalue() and "Player10," in file.getvalue()


@pytest.mark.slow
def test_damaged_statistics_are_rebuilt_from_the_records(tracker):
    tracker.take(written(HANDS, "jsonl"))
    before, hands = list(tracker.players()), tracker._hands
    with writing(hands.engine) as connection:
        connection.execute(schema.seats.update().values(flags_a=0))
        connection.execute(schema.totals.update().values(hands=1000))
    hands.rederive(1, len(HANDS))
    hands.recount(1, 10)
    assert list(tracker.players()) == before
    assert list(tracker.hands()) == HANDS
