"""Hands as PokerTH's own log has them, and how a record differs from one. Uses none of Railbird."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from decimal import Decimal
from itertools import pairwise

STREETS = ("preflop", "flop", "turn", "river")
KINDS = {
    "posts small blind": "post_sb",
    "posts big blind": "post_bb",
    "folds": "fold",
    "checks": "check",
    "calls": "call",
    "bets": "bet",  # also logged for raises
    "is all in with": "bet",  # also logged for calls and raises
}


def _open(log):
    """Without a lock: the client drops rows when it finds one."""
    database = sqlite3.connect(f"{log.resolve().as_uri()}?immutable=1", uri=True)
    database.row_factory = sqlite3.Row
    return closing(database)


def logged_actions(log, after):
    with _open(log) as database:
        return database.execute("SELECT * FROM Action WHERE ActionID > ?", (after,)).fetchall()


def logged_hands(log):
    """Every hand that another has followed, from the log of a client that has ended."""
    with closing(sqlite3.connect(log)) as database:
        database.execute("SELECT 1 FROM Action")  # rolls back a torn write
    with _open(log) as database:
        rows = database.execute("SELECT * FROM Hand ORDER BY UniqueGameID, HandID").fetchall()
        hands = [hand for row in rows if (hand := _read_hand(database, row))["actions"]]
    return [hand for hand, _ in pairwise(hands)]


def _cards(*codes):
    return ["23456789TJQKA"[code % 13] + "dhsc"[code // 13] for code in codes if code is not None]


def _read_hand(database, hand):
    game, number = hand["UniqueGameID"], hand["HandID"]
    players = database.execute("SELECT Seat, Player FROM Player WHERE UniqueGameID = ?", (game,))
    names = {seat: name for seat, name in players}  # noqa: C416
    start = {seat: cash for seat in names if (cash := hand[f"Seat_{seat}_Cash"])}
    left, bets, winnings, actions = dict(start), [Counter() for _ in STREETS], {}, []
    query = "SELECT * FROM Action WHERE UniqueGameID = ? AND HandID = ? ORDER BY ActionID"
    for row in database.execute(query, (game, number)):
        seat, street, verb = row["Player"], row["BeRo"], row["Action"]
        if verb in ("wins", "wins (side pot)"):
            winnings[seat] = row["Amount"]
        if not (kind := KINDS.get(verb)):
            continue
        # An all-in's Amount is not reliable, but it can only be the rest of the stack.
        chips = left[seat] if verb == "is all in with" else row["Amount"] or 0
        price = max([*bets[street].values(), 0 if street else hand["Bb_Amount"]])
        if kind == "bet" and price:
            kind = "raise" if bets[street][seat] + chips > price else "call"
        bets[street][seat] += chips
        left[seat] -= chips
        action = {"street": STREETS[street], "seat": seat, "kind": kind, "chips": chips}
        actions.append(action | {"all_in": not left[seat]})
    return {
        "game": game,
        "hand": number,
        # Heads-up, Dealer_Seat names the big blind.
        "button": hand["Sb_Seat"] if len(start) == 2 else hand["Dealer_Seat"],
        "small_blind": hand["Sb_Amount"],
        "big_blind": hand["Bb_Amount"],
        "seats": [
            {
                "seat": seat,
                "name": names[seat],
                "stack": start[seat],
                "cards": _cards(hand[f"Seat_{seat}_Card_1"], hand[f"Seat_{seat}_Card_2"]) or None,
                "final_stack": left[seat] + winnings.get(seat, 0),
            }
            for seat in start
        ],
        "actions": actions,
        "board": _cards(*(hand[f"BoardCard_{place}"] for place in range(1, 6))),
    }


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def hand_id(truth):
    return f"{truth['game']}-{truth['hand']}"


def differences(truth, hand):
    """Where a verified hand, as JSON, is not what was played."""
    seats = {seat["seat"]: seat for seat in hand["seats"]}
    if list(seats) != [seat["seat"] for seat in truth["seats"]]:
        return ["seats"]

    def moves(of):
        keys = ("street", "seat", "kind", "all_in")
        return [(*map(action.get, keys), Decimal(action["chips"])) for action in of["actions"]]

    checks = {
        # No button is drawn when it falls on an empty seat.
        "button": hand["button"] == (truth["button"] if truth["button"] in seats else None),
        "blinds": all(Decimal(hand[key]) == truth[key] for key in ("small_blind", "big_blind")),
        "board": hand["board"] == truth["board"],
        "actions": moves(hand) == moves(truth),
    }
    for want in truth["seats"]:
        number, seat = want["seat"], seats[want["seat"]]
        checks[f"name {number}"] = seat["name"] == want["name"]
        checks[f"stack {number}"] = Decimal(seat["stack"]) == want["stack"]
        checks[f"net {number}"] = Decimal(seat["net"]) == want["final_stack"] - want["stack"]
        if want["cards"] or number != 1:  # seat 1's are always face up, but logged only if shown
            checks[f"cards {number}"] = set(seat["cards"] or ()) == set(want["cards"] or ())
    return [name for name, right in checks.items() if not right]


def grade(truths, hands):
    """By hand number: `exact`, `missing`, `duplicated`, `partial: ...` or `wrong: ...`."""
    grades = {}
    for truth in truths:
        copies = [hand for hand in hands if hand["hand_id"] == hand_id(truth)]
        if len(copies) != 1:
            verdict = "duplicated" if copies else "missing"
        elif copies[0]["status"] != "verified":
            verdict = f"partial: {copies[0]['problems'][0]}"
        else:
            wrong = differences(truth, copies[0])
            verdict = f"wrong: {', '.join(wrong)}" if wrong else "exact"
        grades[hand_id(truth)] = verdict
    return grades
