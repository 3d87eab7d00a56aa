"""A date that is typed, shown or grouped by is the same day."""

import csv
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from railbird import Filter, open_store
from tests.histories.texts import computer_in, written
from tests.queries.hands import at

# In New York, 8 March 2026 has 23 hours and 1 November has 25.
EDGES = {
    "2026-03-08T04:59:59": "2026-03-07",
    "2026-03-08T05:00:00": "2026-03-08",
    "2026-03-09T03:59:59": "2026-03-08",
    "2026-03-09T04:00:00": "2026-03-09",
    "2026-11-01T03:59:59": "2026-10-31",
    "2026-11-01T04:00:00": "2026-11-01",
    "2026-11-02T04:59:59": "2026-11-01",
    "2026-11-02T05:00:00": "2026-11-02",
}


def test_commands_take_show_and_group_by_the_machines_days(stocked, railbird):
    store = stocked(at(*EDGES))
    with computer_in("America/New_York"):
        for day, count in Counter(EDGES.values()).items():
            listed = railbird("hands", "--since", day, "--until", day)
            assert (listed.count(day), f"{count} hand" in listed) == (count, True)
        sheet = list(csv.DictReader(railbird("export", "--format", "csv").splitlines()))
        assert {row["time_utc"].replace(" ", "T"): row["time"][:10] for row in sheet} == EDGES
        assert "2026-03-08 23:59:59 UTC-04:00" in railbird("hand", "3")
        for by, length in ("day", 10), ("month", 7):
            groups = {one.group: one.hands for one in store.breakdown(by, Filter(player="B"))}
            assert groups == Counter(day[:length] for day in EDGES.values())
        assert store.count_hands(Filter(since="2026-11", until="9999-12-31")) == 3
        assert store.count_hands(Filter(since="0001-01-01", until="2026-03-08T00:00")) == 2
        assert store.count_hands(Filter(since="2026-11", time_zone="UTC")) == 4
        assert store.count_hands(Filter(since="2026-11", time_zone="UTC-5")) == 2


ODD_CHANGES = {
    "America/Sao_Paulo": "2018-11-03",  # no midnight
    "America/Havana": "2025-11-01",  # two
    "America/Nuuk": "2026-03-28",  # no last hour
    "Australia/Lord_Howe": "2026-04-03",  # half an hour
}


@pytest.mark.slow
def test_days_around_any_change_of_the_clocks(database, tmp_path):
    starts = [datetime.fromisoformat(f"{day}T00:15") for day in ODD_CHANGES.values()]
    times = [start + timedelta(minutes=30 * step) for start in starts for step in range(110)]
    (path := tmp_path / "hands.jsonl").write_text(written(at(*times), "jsonl"), "utf-8")
    with open_store(database) as store:
        store.import_histories(path)
        for zone in ODD_CHANGES:
            local = (time.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)) for time in times)
            days = Counter(str(time.date()) for time in local)
            for name, machine in (zone, "UTC"), (None, zone):
                with computer_in(machine):
                    groups = store.breakdown("day", Filter(player="B", time_zone=name))
                    assert {group.group: group.hands for group in groups} == days
                    for day, count in days.items():
                        which = Filter(since=day, until=day, time_zone=name)
                        assert store.count_hands(which) == count
