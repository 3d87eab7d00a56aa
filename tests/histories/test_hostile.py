"""Files made to cost time or memory. What is tested is the refusal, not the clock."""

import io
import re
import zipfile

import pytest

from glyphs.errors import RailbirdError
from glyphs.profile.spec import make_profile
from glyphs.toml import parse_toml
from pipeline.formats.reader import BLOCK, LONGEST_GAP, HistoryReader
from pipeline.formats.values import UnreadableError
from railbird import open_store
from tests.histories.cases import PLAIN
from tests.histories.test_round_trips import PHH
from tests.histories.texts import one, written
from workers.config.settings import Settings

OHH = written([one(PLAIN)], "ohh")
BAD_TOML = {
    "a." * 2000 + "a = 1": "parts",
    "[" + '"a" . ' * 2000 + "'a']": "parts",
    'x = """\n"\n"""\ny = {' + "'#'." * 2000 + "a = 1}": "parts",
    "hand = 0x" + "f" * 9000: "longer than",
    "x = " + "[" * 9000: "nest",
}


def imported(tmp_path, data):
    (path := tmp_path / "file").write_bytes(data)
    with open_store(tmp_path / "store") as store:
        return store.import_histories(path)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for number, member in enumerate(members):
            archive.writestr(str(number), member)
    return buffer.getvalue()


@pytest.mark.parametrize(("text", "cause"), BAD_TOML.items(), ids=range(len(BAD_TOML)))
def test_every_reader_of_toml_refuses_what_would_cost_too_much(text, cause, tmp_path, monkeypatch):
    with pytest.raises(UnreadableError, match=cause):
        one(PHH + text)
    with pytest.raises(RailbirdError, match=cause):
        make_profile("club", {"profile.toml": text.encode()}, "club")
    (path := tmp_path / "railbird.toml").write_text(text)
    monkeypatch.setenv("RAILBIRD_CONFIG", str(path))
    with pytest.raises(RailbirdError, match=cause):
        Settings.load()


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_strings_comments_and_numbers_are_no_key(quote):
    dots = "a." * 400
    table = parse_toml(f"# {dots}\nx = {quote}{dots}{quote}\ny = [{'1.5, ' * 99}]")
    assert table == {"x": dots, "y": [1.5] * 99}


@pytest.mark.parametrize("number", ["1e99999999999999999999", "9" * 5000, "9" * 400 + ".5"])
@pytest.mark.parametrize("form", ["ohh", "phh", "jsonl"])
def test_a_huge_number_is_refused(form, number):
    text = re.sub(r'(stacks = \[|stack":)"?100"?', rf"\g<1>{number}", written([one(PLAIN)], form))
    with pytest.raises(UnreadableError):
        one(text)


@pytest.mark.parametrize("form", ["ohh", "phh", "jsonl", "pokerstars"])
def test_a_hand_without_end_is_not_read_to_the_end_of_its_file(form):
    head = written([one(PLAIN)], form).encode()[:-20]
    reader = HistoryReader("", head)
    texts = list(reader.feed(head))
    with pytest.raises(UnreadableError, match="no hand begins"):
        for _ in range(LONGEST_GAP // BLOCK + 2):
            texts += reader.feed(b"1," * (BLOCK // 2))
    assert len(texts) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"rounds":[', '"rounds":[' + '{"street":"Flop","cards":"2c7dJh"},' * 99, "boards"),
        ('"rounds":', "".join(f'"key{n}":0,' for n in range(999)) + '"rounds":', "keys"),
        ('"rounds":', '"x":' + "[" * 50_000 + '"rounds":', "JSON"),
    ],
    ids=["boards", "keys", "nesting"],
)
def test_too_many_of_anything_are_refused(old, new, cause):
    with pytest.raises(UnreadableError, match=cause):
        one(OHH.replace(old, new))


def test_the_hands_before_an_endless_one_are_kept(tmp_path):
    summary = imported(tmp_path, (OHH + OHH[:-20] + "x" * 2 * LONGEST_GAP).encode())
    assert (summary.stored, summary.refused, summary.failed) == (1, 1, 1)


@pytest.mark.slow
def test_a_file_of_nothing_but_bad_hands_is_given_up(tmp_path):
    summary = imported(tmp_path, (OHH + '{"ohh":{"a":1}}' * 200_000).encode())
    assert (summary.stored, summary.failed) == (1, 1) and summary.refused < 25_000


def test_archives_share_one_allowance_however_they_nest(tmp_path):
    summary = imported(tmp_path, zipped([zipped([bytes(2_000_000)] * 4)] * 30))
    assert "times its size" in summary.remarks[-1].cause and summary.ignored < 20


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_that_cannot_be_unpacked_within_a_limit_is_refused(method, tmp_path):
    (remark,) = imported(tmp_path, zipped([PLAIN], method)).remarks
    assert "unpack it first" in remark.cause
