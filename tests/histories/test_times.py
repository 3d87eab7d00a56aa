import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest

from railbird import RailbirdError, open_store
from tests.histories.cases import PLAIN
from tests.histories.test_round_trips import PHH
from tests.histories.texts import HEADING, computer_in, one

NOON = datetime(2026, 7, 1, 12, tzinfo=UTC)
CASH = "Hold'em No Limit ($1/$2)"
LATE = "Tournament #5, Daily $5 Hold'em No Limit - Level7(1/2)"


def at(time):
    return PLAIN.replace("2026/07/01 12:00:00 ET", time)


def ggpoker(time, game=CASH, number=1):
    return f"Poker Hand #RC{number}: {game} - 2026/07/01 {time}\n" + PLAIN.partition("\n")[2]


def imported(path, **options):
    with open_store(path.parent / ".store") as store:
        return store.import_histories(path, **options), [hand.time for hand in store.hands()]


@pytest.mark.parametrize(
    "written",
    [
        *("22:00:00 AEST", "20:00:00 HKT", "21:00:00 KST", "14:00:00 SAST", "17:30:00 IST"),
        *("15:00:00 GMT+3", "15:00:00 (GMT +3)", "7:00:00 UTC-5", "17:45:00 UTC+05:45"),
        *("14:00:00+0200", "12:00:00.000Z", "14:00:00 Europe/Berlin", "14:00:00 cest"),
        *("8:0:0 ET", "8:00:0 EDT", "8:00:00 AM ET", "9:00 pm JST", "12:00:00 PM UTC"),
        "1:00:00 XYZ [2026/07/01 14:00:00 CEST]",
    ],
)
def test_a_time_in_any_spelling(written):
    assert one(at(f"2026/7/1 {written}")).time == NOON


@pytest.mark.parametrize(("zone", "hour"), [("UTC", 6), ("<+08>-8", 20)])
def test_an_abbreviation_with_two_meanings_has_the_users(zone, hour):
    with computer_in(zone):
        assert one(at(f"2026/07/01 {hour}:00:00 CST")).time == NOON


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        at("2026/07/01 15:00:00 XYZT"),
        at("2026/07/01 15:00:00 ../../etc/passwd"),
        f"{PHH}year = 2026\nmonth = 7\nday = 1\ntime = 15:00:00\ntime_zone = 'Mars/Gale'",
    ],
    ids=["abbreviation", "path", "phh"],
)
def test_an_unknown_zone_is_reported_and_can_be_given(text, tmp_path):
    (path := tmp_path / "hands").write_text(text)
    summary, times = imported(path)
    assert (summary.stored, summary.undated, times) == (1, 1, [None])
    assert "--time-zone" in summary.remarks[0].cause
    (other := tmp_path / "other").mkdir()
    assert imported(path.rename(other / "hands"), time_zone="UTC+3")[1] == [NOON]


def test_a_date_that_may_be_two_days_is_not_guessed():
    hand = one(at("01/07/2026 12:00:00 UTC"))
    assert hand.time is None and "year/month/day" in hand.repairs[0]


def test_a_given_zone_yields_to_a_written_one_and_must_exist(tmp_path):
    (path := tmp_path / "hands").write_text(at("2026/07/01 8:00:00 ET"))
    assert imported(path, time_zone="asia/tokyo")[1] == [NOON]
    with pytest.raises(RailbirdError, match="no time zone 'Tokio'"):
        imported(path, time_zone="Tokio")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "zone"),
    [
        ("GG20260701-1200 - Rush.txt", ggpoker("20:00:00"), None),
        ("GG20260701-1153 - Rush.txt", ggpoker("7:00:00"), None),
        ("GG20260701-1159 - Rush.txt", ggpoker("17:30:00"), None),
        ("GG20260701-0930 - Daily 5.txt", ggpoker("14:00:00", LATE), None),
        ("GG20260801-1200 - Rush.txt", ggpoker("14:00:00"), None),
        ("renamed.txt", ggpoker("14:00:00"), None),
        ("GG20260701-1100 - Rush.txt", ggpoker("21:00:00"), "Asia/Tokyo"),
    ],
    ids=["east", "west", "India", "late entry", "another day", "no evidence", "given"],
)
def test_ggpokers_zone_is_in_the_files_name_or_else_the_users(name, text, zone, tmp_path):
    (path := tmp_path / name).write_text(text)
    with computer_in("CET-1CEST,M3.5.0,M10.5.0/3"):
        assert imported(path, time_zone=zone)[1] == [NOON]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_ggpokers_earliest_hand_ends_a_long_file_in_an_archive(encoding, tmp_path):
    text = "".join(ggpoker(f"{20 + n // 60}:{n % 60:02}:00", number=n) for n in range(150)[::-1])
    with zipfile.ZipFile(path := tmp_path / "hands.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("GG20260701-1200 - Rush.txt", text.encode(encoding))
    times = imported(path)[1]
    assert (len(times), min(times), max(times)) == (150, NOON, NOON.replace(hour=14, minute=29))


def test_zones_are_known_where_the_system_has_none(monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", "")  # as on Windows
    code = "from pipeline.formats.zones import *; print(to_utc(datetime(2026, 7, 1, 14), '', 'Europe/Berlin'))"  # noqa: E501
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(NOON)


@pytest.mark.parametrize(
    ("event", "buy_in"),
    [
        ("M-17: $33 Heron Hunt", "$33"),
        ("Daily Special $250", "$250"),
        ("2026 Series: $1,050 Main Event, $5M GTD", "$1,050"),
        ("$10,000 GTD Sunday", None),
        ("Step to $109 Main Event", None),
        ("100 Seats", None),
    ],
)
def test_a_buy_in_is_the_price_in_the_events_name_or_unknown(event, buy_in):
    title = f"Tournament #7, {event} Hold'em No Limit - Level3(1/2) - 2026/07/01 12:00:00"
    assert one(PLAIN.replace(HEADING, title)).tournament.buy_in == buy_in
