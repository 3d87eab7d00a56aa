"""Records that a person corrected, names that were put right later, and the notes on them."""

import pytest
from msgspec.structs import replace

from pipeline.poker.dedupe.identity import with_id
from pipeline.poker.records import Respelling, Status
from pipeline.store.hands import HandStore
from railbird import RailbirdError, Store
from tests.store.test_dedupe import SHOWN, STOLEN, WALKS, filmed, stored, totals, unnumbered
from tests.store.watched import doubted, misread, seen

NOTE = ("A person corrected the turn from unreadable to 9h.",)


def mistyped(reading):
    board = (*reading.board[:3], "9h", reading.board[4])
    return with_id(replace(reading, board=board, corrections=NOTE))


def test_a_correction_keeps_its_frames_and_can_be_undone(hands):
    hands.add(doubt := doubted(seen(SHOWN)), b"frames")
    corrected = hands.supersede(doubt, mistyped(seen(SHOWN)), b"with the correction")
    assert (hands.corrected(9, 0), hands.corrected(9, 1)) == ([corrected], [])
    assert hands.evidence(corrected) == b"with the correction"
    assert hands.statuses([doubt.id, "unknown"]) == {doubt.id: Status.VERIFIED}
    assert not hands.add(doubt, b"the video, replayed")
    with pytest.raises(RailbirdError, match="has changed meanwhile"):
        hands.supersede(doubt, seen(SHOWN), None)

    assert hands.supersede(corrected, doubt, b"frames") == doubt
    assert (stored(hands), hands.evidence(doubt), totals(hands)) == ([doubt], b"frames", {})
    assert (hands.corrected(), hands.statuses([doubt.id])) == ([], {doubt.id: Status.PARTIAL})


def test_replaying_a_doubt_does_not_undo_a_correction_that_has_not_settled_it_yet(hands):
    hands.add(doubt := doubted(seen(SHOWN), 5), b"frames")
    halfway = hands.supersede(doubt, doubted(mistyped(seen(SHOWN)), 4), b"corrected")
    assert not hands.add(doubt, b"frames")
    assert (stored(hands), hands.evidence(halfway)) == ([halfway], b"corrected")


@pytest.mark.parametrize("read", [seen, unnumbered, filmed])
@pytest.mark.parametrize("is_history", [False, True])
def test_a_clean_record_outranks_a_mistyped_one_and_inherits_its_frames(hands, read, is_history):
    hands.add(doubt := doubted(read(SHOWN)), b"frames")
    corrected = hands.supersede(doubt, mistyped(read(SHOWN)), b"what was taught")
    assert hands.add_all([SHOWN if is_history else read(SHOWN), corrected]) == [False, False]
    (kept,) = stored(hands)
    assert (kept.board, kept.corrections) == (SHOWN.board, ())
    assert kept.disagreements == (
        "The corrected reading gave the board 2c 7d Jh 9h Kd, not 2c 7d Jh 9s Kd.",
    )
    assert (hands.corrected(), hands.evidence(kept)) == ([kept], b"what was taught")
    with pytest.raises(RailbirdError, match="has changed meanwhile"):
        hands.supersede(corrected, doubt, None)
    assert hands.supersede(kept, kept, None) == kept
    assert hands.corrected() == []


def test_the_frames_of_a_corrected_hand_are_dropped_last(hands, shared_database):
    with HandStore(shared_database, evidence_budget=250) as small:
        small.add(doubt := doubted(seen(SHOWN)), bytes(100))
        corrected = small.supersede(doubt, mistyped(seen(SHOWN)), bytes(100))
        later = [doubted(seen(hand)) for hand in WALKS[:3]]
        for hand in later:
            small.add(hand, bytes(100))
    assert [bool(hands.evidence(h)) for h in (corrected, *later)] == [True, False, False, True]


def unsure(reading, name="llya"):
    return replace(misread(reading, 1, name=name), unsure_names=(1,))


def notes(hands, name):
    return [note.text for note in Store(hands).notes(name)]


def test_a_later_hand_puts_a_name_right_with_its_totals_notes_and_aliases(hands):
    early = [unsure(filmed(WALKS[0])), doubted(unsure(filmed(WALKS[1]))), unsure(filmed(WALKS[2]))]
    for hand in (*early, misread(seen(STOLEN), 1, name="Ilya_2")):
        hands.add(hand, b"frames" if hand.problems else None)
    store = Store(hands)
    store.add_note("llya", "Folds a lot")
    store.add_alias("llya", "Ilya_2")
    store.study()
    respelling = Respelling(1, "Ilya", (*(hand.id for hand in early), "not stored"))
    carrier = replace(filmed(WALKS[3]), respellings=(respelling,))
    assert [hands.add(carrier), hands.add(carrier)] == [True, False]

    now = [store.hand(hand.id) for hand in (*early, carrier)]
    assert {(h.seats[0].name, h.unsure_names, h.respellings) for h in now} == {("Ilya", (), ())}
    assert totals(hands) == {"Ilya": (4, -2), "Bea": (4, -1), "Cy": (1, 3)}
    assert (notes(hands, "Ilya"), hands.evidence(early[1])) == (["Folds a lot"], b"frames")
    assert [name.name for name in store.names("Ilya_2")] == ["Ilya", "Ilya_2"]
    with pytest.raises(RailbirdError, match="no player is called"):
        store.names("llya")


def test_one_history_puts_a_name_right_in_the_rest_of_the_sitting(hands):
    elsewhere = unsure(seen(STOLEN, table="agent/2"))
    hands.add_all([*(unsure(seen(hand)) for hand in WALKS), elsewhere])
    hands.add(WALKS[2])
    assert {name: count for name, (count, _) in totals(hands).items()} == {
        "Ilya": 6,
        "llya": 1,
        "Bea": 7,
        "Cy": 1,
    }
    assert Store(hands).hand(WALKS[2].hand_id).disagreements == ()


def test_a_history_that_hides_names_renames_nobody_in_other_hands(hands):
    hands.add_all(unsure(seen(hand)) for hand in WALKS[:2])
    hands.add(misread(WALKS[0], 1, name="7be01c44"))
    assert [hand.seats[0].name for hand in stored(hands)] == ["7be01c44", "llya"]


def test_notes_follow_a_name_that_a_history_or_a_person_corrects(hands):
    hands.add(misread(seen(SHOWN), 1, name="llya"))
    hands.add(doubt := doubted(misread(seen(STOLEN), 2, name="8ea")))
    for name in ("llya", "8ea"):
        Store(hands).add_note(name, f"On {name}")
    hands.add(SHOWN)
    hands.supersede(doubt, seen(STOLEN, corrections=NOTE), None)
    assert (notes(hands, "Ilya"), notes(hands, "Bea")) == (["On llya"], ["On 8ea"])


def test_notes_outlast_joining_and_parting_names_and_deleting_their_hands(hands):
    hands.add_all([SHOWN, misread(seen(STOLEN, tags=("demo",)), 1, name="Other")])
    store = Store(hands)
    for name in ("Ilya", "Other"):
        store.add_note(name, f"On {name}")
    store.add_alias("Ilya", "Other")
    hands.remove_tagged("demo")
    assert notes(hands, "Other") == notes(hands, "Ilya") == ["On Ilya", "On Other"]
    store.remove_alias("Ilya")
    assert (notes(hands, "Ilya"), notes(hands, "Other")) == (["On Ilya"], ["On Other"])
