import pytest

from harness.pokerth.truth import grade
from harness.reducer.screens import Film, batches, hands_of, reduce
from pipeline.poker.records import BettingRecord, Hand
from pipeline.poker.rules import HouseRules

STREETS = {"p": "preflop", "f": "flop", "t": "turn", "r": "river"}


def hand(number, stacks, button, small, play, final, board="", shown=None, game=1):
    """`play` is written `p2 post_sb 10, p3 post_bb 20, p4 fold`."""
    left, actions = dict(stacks), []
    for place, kind, *chips in map(str.split, play.split(",")):
        seat, added = int(place[1:]), int(chips[0]) if chips else 0
        left[seat] -= added
        action = {"street": STREETS[place[0]], "seat": seat, "kind": kind, "chips": added}
        actions.append(action | {"all_in": not left[seat]})
    cards = {seat: text.split() for seat, text in (shown or {}).items()}
    return {
        "game": game,
        "hand": number,
        "button": button,
        "small_blind": small,
        "big_blind": 2 * small,
        "board": board.split(),
        "actions": actions,
        "seats": [
            {"seat": seat, "name": f"P{seat}", "stack": chips, "cards": cards.get(seat)}
            | {"final_stack": final[seat]}
            for seat, chips in stacks.items()
        ],
    }


FIRST = hand(
    1,
    {2: 1000, 3: 1000, 4: 1000},
    4,
    10,
    "p2 post_sb 10, p3 post_bb 20, p4 raise 60, p2 fold, p3 call 40, f3 check, f4 check,"
    "t3 bet 100, t4 call 100, r3 check, r4 check",
    {2: 990, 3: 1170, 4: 840},
    "2c 7d Jh Qs 4s",
    {3: "Qd Qh"},
)
SECOND = hand(
    2,
    {2: 990, 3: 1170, 4: 840},
    2,
    10,
    "p3 post_sb 10, p4 post_bb 20, p2 raise 75, p3 fold, p4 fold",
    {2: 1020, 3: 1160, 4: 820},
)
THIRD = hand(
    3,
    {2: 1020, 3: 1160, 4: 820},
    3,
    20,
    "p4 post_sb 20, p2 post_bb 40, p3 fold, p4 fold",
    {2: 1040, 3: 1160, 4: 800},
)
GAME = [FIRST, SECOND, THIRD]
FILM = Film(GAME)


def frames_where(**fields):
    """Of the first hand; `s3_label` stands for the field `3.label`."""
    wanted = {name.removeprefix("s").replace("_", "."): value for name, value in fields.items()}
    return [i for i in range(FILM.starts[1]) if wanted.items() <= FILM.frames[i].items()]


def altered(indices, changes):
    return [frame | changes if i in indices else frame for i, frame in enumerate(FILM.frames)]


def watch(frames=FILM.frames, **gaps):
    return hands_of(reduce(batches(frames, **gaps)))


def verdicts(hands, truths=GAME):
    return [verdict.partition(":")[0] for verdict in grade(truths, hands).values()]


def test_a_clean_game_is_exact_with_nothing_inferred_or_repaired():
    hands = watch()
    assert verdicts(hands) == ["exact"] * 3
    assert not any(a["inferred"] for hand in hands for a in hand["actions"])
    assert [hand["repairs"] for hand in hands] == [[]] * 3


def unbet_river(river, cards):
    """In place of the first hand, with the same stacks at its end."""
    play = (
        "p2 post_sb 10, p3 post_bb 20, p4 call 20, p2 call 10, p3 check, f2 check, f3 check,"
        f"f4 check, t2 check, t3 check, t4 check, {river}"
    )
    stacks, final = {2: 1010, 3: 1190, 4: 800}, {2: 990, 3: 1170, 4: 840}
    return [hand(1, stacks, 4, 10, play, final, "2c 7d Jh Qs 4s", cards), SECOND]


def test_a_showdown_that_was_lost_is_not_taken_for_folds_to_no_bet():
    game = unbet_river("r2 check, r3 check, r4 check", {2: "8c 8d", 3: "9c 9d", 4: "Qd Qh"})
    frames, second = (film := Film(game)).frames, film.starts[1]
    river = next(i for i, frame in enumerate(frames) if frame["board5"])
    turning = next(i for i, frame in enumerate(frames) if frame["3.card1"] == "")
    frames[turning] = frames[turning] | {f"{seat}.label": "" for seat in (2, 3, 4)}
    lost = set(range(river, second)) - {turning}
    assert verdicts(watch(frames, missing=lost, reported=lost), game) == ["partial", "exact"]


@pytest.mark.parametrize("unread", [{}, {"3.label": None}])
def test_a_fold_to_no_bet_is_proved_by_its_label_or_by_the_cards_going(unread):
    game = unbet_river("r2 fold, r3 fold", {})
    assert verdicts(watch([frame | unread for frame in Film(game).frames]), game) == ["exact"] * 2


def test_the_result_names_pots_shown_hands_mucks_and_returned_bets():
    first, second, _ = watch()
    assert first["pots"] == [
        {"amount": "330", "eligible": [3, 4], "winners": [{"seat": 3, "amount": "330"}], "run": 1}
    ]
    assert [(s["seat"], s["category"], s["best"]) for s in first["shown"]] == [
        (3, "three of a kind", ["Qs", "Qh", "Qd", "Jh", "7d"])
    ]
    assert first["mucked"] == [4]
    assert (second["returned"], second["pots"][0]["amount"]) == (
        [{"seat": 2, "amount": "55"}],
        "50",
    )


def test_an_action_takes_the_seconds_since_the_last_action_or_card():
    first, *_ = watch(Film(GAME, pace=7).frames)
    assert [a["seconds"] for a in first["actions"]][:7] == [None, None, 0.9, 0.7, 0.7, 0.8, 0.7]


def test_records_come_in_order_and_each_action_in_its_own_frame():
    records = [record for record, *_ in reduce(batches(FILM.frames)) if record.hand_id == "1-1"]
    assert [record.kind for record in records] == [
        "prebetting",
        *["betting"] * 12,
        "showdown",
        "hand",
    ]
    betting = [record for record in records if isinstance(record, BettingRecord)]
    assert [(r.street, len(r.board)) for r in betting if not r.action] == [
        ("flop", 3),
        ("turn", 4),
        ("river", 5),
    ]
    bet = next(record for record in betting if record.action and record.action.kind == "bet")
    assert round(bet.time.timestamp() * 10) == frames_where(s3_label="bet")[0]


def test_a_hand_is_out_as_soon_as_it_is_paid():
    paid = frames_where(s3_stack="1170")[0]
    sent = batches(FILM.frames[: paid + 1])[:-1]
    assert verdicts(hands_of(reduce(sent)), [FIRST]) == ["exact"]


@pytest.mark.slow
def test_state_survives_being_put_down_after_every_frame():
    sent = batches(FILM.frames, missing=range(20, 50))
    assert reduce(sent, through_bytes=True) == reduce(sent)


def test_a_passing_misread_is_repaired_and_reported():
    hands = watch(altered(frames_where(s3_label="bet")[:2], {"3.bet": "700"}))
    assert verdicts(hands) == ["exact"] * 3
    assert "seat 3's bet showed 700, not 100" in hands[0]["repairs"][0]


def test_a_lasting_contradiction_makes_the_hand_partial_and_keeps_the_play_before_it():
    wrong = frames_where(s3_bet="100")
    (record, evidence, _), *_ = [
        output
        for output in reduce(batches(altered(wrong, {"3.bet": "700"})))
        if isinstance(output.record, Hand)
    ]
    assert record.status == "partial"
    assert "seat 3's bet showed 700, not 100" in record.problems[0]
    assert [action.kind for action in record.actions][-2:] == ["check", "check"]
    assert [seat.net for seat in record.seats] == [None] * 3
    assert evidence.doubt_seq == wrong[0] + 1


def test_checks_that_were_not_seen_are_inferred():
    hands = watch(missing=frames_where(s3_label="check", board4=""))
    assert verdicts(hands) == ["exact"] * 3
    inferred = [
        (a["street"], a["seat"], a["seconds"]) for a in hands[0]["actions"] if a["inferred"]
    ]
    assert inferred == [("flop", 3, None), ("flop", 4, None)]


def test_a_gap_that_two_sequences_fit_costs_that_hand_only():
    gap = frames_where(s3_bet="100")
    hands = watch(missing=gap, reported=gap)
    assert verdicts(hands) == ["partial", "exact", "exact"]
    assert hands[0]["problem_codes"][0] == "ambiguous_play"
    assert hands[0]["problem_codes"][-1] == "out_of_sight"


def test_a_missed_payout_is_confirmed_by_the_next_hands_stacks():
    assert verdicts(watch(missing=frames_where(s3_stack="1170"))) == ["exact"] * 3


def test_a_later_hands_stacks_confirm_nothing():
    later = Film([FIRST, SECOND | {"hand": 4}, THIRD | {"hand": 5}])
    hands = watch(later.frames, missing=frames_where(s3_stack="1170"))
    assert [hand["status"] for hand in hands] == ["partial", "verified", "verified"]


def test_a_payout_to_the_wrong_player_is_not_verified():
    wrong = altered(frames_where(s3_stack="1170"), {"3.stack": "840", "4.stack": "1170"})
    assert verdicts(watch(wrong[: FILM.starts[1]]), [FIRST]) == ["partial"]


def test_joining_in_mid_hand_costs_that_hand_only():
    hands = watch(FILM.frames[frames_where(board3="Jh")[0] :])
    assert verdicts(hands) == ["partial", "exact", "exact"]
    assert hands[0]["problem_codes"] == ["start_unseen"]
    assert (hands[0]["seats"][0]["name"], hands[0]["seats"][0]["stack"]) == ("P2", None)


def test_a_new_game_in_mid_hand_costs_that_hand_only():
    again = FIRST | {"game": 2}
    hands = watch(FILM.frames[: frames_where(board4="Qs")[0]] + Film([again]).frames)
    assert verdicts(hands, [FIRST, again]) == ["partial", "exact"]
    assert hands[0]["problem_codes"] == ["end_unseen"]


def test_an_unfinished_hand_never_takes_its_predecessors_number():
    glimpse = FILM.frames[: FILM.starts[1] + 1]
    assert [hand["hand_id"] for hand in watch(glimpse)] == ["1-1"]
    hands = watch(glimpse + glimpse[-1:] * 15)
    assert [(hand["hand_id"], hand["status"]) for hand in hands] == [
        ("1-1", "verified"),
        (None, "partial"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"board5": "Ah"}, "card_conflict"),
        ({"3.card2": "Jh"}, "card_conflict"),
        ({"3.card2": None}, "card_unread"),
        ({"4.card1": None, "4.card2": None}, "card_unread"),
    ],
)
def test_doubtful_cards_are_never_verified(changes, problem):
    first, *_ = watch(altered(frames_where(s3_card1="Qd"), changes))
    assert first["problem_codes"][0] == problem


def test_an_unreadable_name_is_unknown_and_does_not_spoil_the_play():
    first, *_ = watch(altered(range(len(FILM.frames)), {"3.name": None}))
    assert (first["status"], [s["name"] for s in first["seats"]]) == (
        "verified",
        ["P2", None, "P4"],
    )


def test_a_button_on_an_empty_seat_is_unknown():
    dead = hand(
        1,
        {2: 500, 3: 500, 7: 500},
        5,
        10,
        "p7 post_sb 10, p2 post_bb 20, p3 fold, p7 fold",
        {2: 510, 3: 500, 7: 490},
    )
    (seen,) = watch(Film([dead]).frames)
    assert (seen["status"], seen["button"]) == ("verified", None)


@pytest.mark.parametrize(("levels", "verdict"), [("doubling", "exact"), ("unknown", "partial")])
def test_two_short_blinds_hide_the_level_unless_the_house_rules_give_it(levels, verdict):
    before = hand(
        6,
        {2: 900, 3: 130, 4: 450},
        2,
        100,
        "p3 post_sb 100, p4 post_bb 200, p2 raise 400, p3 fold, p4 fold",
        {2: 1200, 3: 30, 4: 250},
    )
    # A big blind of more than 200 can only mean that the blinds have doubled.
    short = hand(
        7,
        {2: 1200, 3: 30, 4: 250},
        2,
        200,
        "p3 post_sb 30, p4 post_bb 250, p2 fold",
        {2: 1200, 3: 60, 4: 220},
        "2c 7d Jh Qs 4s",
        {3: "Qd Qh", 4: "9c 8c"},
    )
    outputs = reduce(batches(Film([before, short]).frames), HouseRules(blind_levels=levels))
    assert verdicts(hands_of(outputs), [before, short]) == ["exact", verdict]


def test_a_first_stack_that_never_moved_is_not_taken_for_the_starting_one():
    def survives(index, event):
        return (event.field, event.value) != ("2.stack", "915")

    hands = hands_of(reduce(batches(FILM.frames, survives=survives)))
    assert hands[1]["seats"][0]["stack"] == "990"


@pytest.mark.slow
def test_a_game_number_left_over_is_not_vouched_for_by_its_later_correction():
    def survives(index, event):
        return event.field != "game" or index != 1

    paid = frames_where(s3_stack="1170")[0]
    frames = altered([paid], {"hand": None})
    hands = hands_of(reduce(batches(frames, survives=survives)))
    assert "0-1" not in [hand["hand_id"] for hand in hands if hand["status"] == "verified"]


def test_a_missed_opening_is_supplied_by_the_hand_before():
    play = "p4 post_sb 10, p3 post_bb 20, p4 fold"
    before = hand(1, {3: 100, 4: 18}, 4, 10, play, {3: 110, 4: 8})
    shown, board = {3: "Qd Qh", 4: "9c 8c"}, "2c 7d Jh Qs 4s"
    play = "p3 post_sb 10, p4 post_bb 8"
    brief = hand(2, {3: 110, 4: 8}, 3, 10, play, {3: 118, 4: 0}, board, shown)
    film = Film([before, brief])
    hands = watch(film.frames, missing=range(film.starts[1], film.starts[1] + 4))
    assert verdicts(hands, [before, brief]) == ["exact", "exact"]
    assert [action["inferred"] for action in hands[1]["actions"]] == [True, True]
