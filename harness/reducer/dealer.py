"""Random legal hands, dealt and settled by pokerkit, in the form of a client's log."""

import warnings

from pokerkit import Automation, Mode, NoLimitTexasHoldem

from harness.pokerth.truth import STREETS

CHIP = 2520  # divides among up to ten winners, so no house rule on odd chips comes into play
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
_AUTOMATIC = (
    Automation.ANTE_POSTING,
    Automation.BET_COLLECTION,
    Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.HAND_KILLING,
    Automation.RUNOUT_COUNT_SELECTION,
    Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING,
)


class Referee:
    """A pokerkit hand, by seat. `order` runs from the small blind round the table."""

    def __init__(self, order, stacks, small_blind, holes, mucking=()):
        self._mucking = mucking
        self.seats = order[::-1] if len(order) == 2 else order
        blinds = small_blind, 2 * small_blind
        starting = [stacks[seat] for seat in self.seats]
        self.state = NoLimitTexasHoldem.create_state(
            _AUTOMATIC, True, 0, blinds, blinds[1], starting, len(order), mode=Mode.TOURNAMENT
        )
        for seat in self.seats:
            self._quietly(self.state.deal_hole, "".join(holes[seat]))

    def next_actor(self, board):
        """Deal as far as needed. None when the hand is over."""
        state = self.state
        while state.status:
            dealt = len(state.board_cards)
            if state.showdown_index is not None:
                state.show_or_muck_hole_cards(self.seats[state.showdown_index] not in self._mucking)
            elif state.can_burn_card("??"):
                state.burn_card("??")
            elif state.can_deal_board():
                self._quietly(state.deal_board, "".join(board[dealt : dealt + 1 if dealt else 3]))
            elif not state.checking_or_calling_amount and self._is_alone():
                state.check_or_call()  # a client does not ask for this check
            else:
                return self.seats[state.actor_index]
        return None

    def act(self, kind, chips=0):
        state = self.state
        if kind == "fold":
            # Folding when checking is free is legal, though pokerkit's tournaments frown on it.
            state.mode = Mode.CASH_GAME
            self._quietly(state.fold)
            state.mode = Mode.TOURNAMENT
        elif kind in ("check", "call"):
            assert state.check_or_call().amount == chips
        else:
            state.complete_bet_or_raise_to(state.bets[state.actor_index] + chips)

    def stacks(self):
        return dict(zip(self.seats, self.state.stacks, strict=True))

    def _is_alone(self):
        pairs = zip(self.state.statuses, self.state.stacks, strict=True)
        return sum(live and stack > 0 for live, stack in pairs) == 1

    @staticmethod
    def _quietly(step, *arguments):
        with warnings.catch_warnings(action="ignore"):
            step(*arguments)


def deal_hands(rng, count):
    """Consecutive hands of one table. A new game starts when a blind could not be paid."""
    stacks, game, hands = {}, 0, []
    number = button = small_blind = 0
    while len(hands) < count:
        if len(stacks) < 2 or min(stacks.values()) <= 2 * small_blind:
            seats = sorted(rng.sample(range(1, 11), rng.randint(2, 10)))
            small_blind = CHIP * rng.randint(1, 3)
            stacks = {seat: CHIP * rng.choice([7, 12, 30, 31, 80, 200]) for seat in seats}
            game, number, button = game + 1, 0, rng.choice(seats)
        seats = sorted(stacks)
        button = next((seat for seat in seats if seat > button), seats[0])
        number += 1
        hand = _play(rng, stacks, button, small_blind) | {"game": game, "hand": number}
        hands.append(hand)
        stacks = {s["seat"]: s["final_stack"] for s in hand["seats"] if s["final_stack"]}
    return hands


def blind_order(seats, button):
    first = (seats.index(button) + (len(seats) > 2)) % len(seats)
    return seats[first:] + seats[:first]


def _play(rng, stacks, button, small_blind):
    order, deck = blind_order(sorted(stacks), button), rng.sample(DECK, 25)
    holes, board = {seat: [deck.pop(), deck.pop()] for seat in order}, deck[:5]
    referee = Referee(order, stacks, small_blind, holes)
    state, folding = referee.state, rng.choice([0.1, 0.4, 0.7])
    actions = [
        {"street": "preflop", "seat": seat, "kind": kind, "chips": chips, "all_in": False}
        for seat, kind, chips in zip(
            order, ("post_sb", "post_bb"), (small_blind, 2 * small_blind), strict=False
        )
    ]
    while seat := referee.next_actor(board):
        owed, bet = state.checking_or_calling_amount, state.bets[state.actor_index]
        kind, chips = "call" if owed else "check", owed
        if rng.random() < (folding if owed else 0.03):
            kind, chips = "fold", 0
        elif rng.random() < 0.25 and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            total = min(most, least + CHIP * rng.choice([0, 0, 1, 2, 5, 9, 999]))
            if total == most or total - max(state.bets) >= _last_raise(state, small_blind):
                kind, chips = "raise" if any(state.bets) else "bet", total - bet
        action = {"street": STREETS[state.street_index], "seat": seat, "kind": kind, "chips": chips}
        actions.append(action | {"all_in": chips == state.stacks[state.actor_index]})
        referee.act(kind, chips)

    final = referee.stacks()
    live = set(order) - {action["seat"] for action in actions if action["kind"] == "fold"}
    left = {s: stacks[s] - sum(a["chips"] for a in actions if a["seat"] == s) for s in order}
    run_out = actions[-1]["street"] != "river"
    shown = {
        s for s in live if len(live) > 1 and (run_out or final[s] > left[s] or rng.random() < 0.5)
    }
    return {
        "button": button,
        "small_blind": small_blind,
        "big_blind": 2 * small_blind,
        "board": board[: len(state.board_cards)],
        "actions": actions,
        "holes": holes,
        "seats": [
            {
                "seat": seat,
                "name": f"Player {seat}",
                "stack": stacks[seat],
                "cards": holes[seat] if seat in shown else None,
                "final_stack": final[seat],
            }
            for seat in sorted(order)
        ],
    }


def _last_raise(state, small_blind):
    """pokerkit lets a raise be short when it covers every opponent; a client does not."""
    return max(2 * small_blind, state.completion_betting_or_raising_amount)
