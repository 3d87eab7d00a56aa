"""One Open Hand History object to its account."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal

import msgspec

from pipeline.formats.ohh import schema
from pipeline.formats.text import unnamed
from pipeline.formats.values import (
    NO_TIME,
    OtherGameError,
    UnreadableError,
    exact,
    excerpt,
    read_cards,
    read_name,
    read_seat,
)
from pipeline.poker.account import Account, Step
from pipeline.poker.betting import BOARD_SIZE, POSTS, Kind, Street
from pipeline.poker.records import CHIPS, PLAY_MONEY, UNKNOWN, Source, Tournament
from pipeline.poker.rules import Limit

CHIPS_CODE, PLAY_CODE, NO_CODE = "T$", "PM", "XXX"
LIMIT_FLAG = "Pot_Limit_Preflop"

_START = re.compile(r'(?:\{\s*)?"ohh"\s*:\s*')  # other keys may come before it
_START_OR_ROUNDS = re.compile(rf'{_START.pattern}|(?P<rounds>"rounds"\s*:)')
_KINDS = {name.lower(): kind for kind, name in schema.ACTIONS.items()}
_LIMITS = {code: limit for limit, code in schema.BET_TYPES.items()}
_CURRENCIES = {CHIPS_CODE: CHIPS, PLAY_CODE: PLAY_MONEY, "PLAY": PLAY_MONEY, NO_CODE: UNKNOWN}
_STREETS = {street.value: street for street in Street} | {schema.SHOWDOWN.lower(): None}
_OUTSIDE_MONEY = {"add to pot", "added to pot", "player adjustment"}
_WHOLE = re.compile(r"(\d{1,18})\.0+")
# Some programs write every number with a point, even a seat's.
_decoder = json.JSONDecoder(
    parse_float=lambda text: int(whole[1]) if (whole := _WHOLE.fullmatch(text)) else Decimal(text)
)


def starts(text: str) -> Iterator[int]:
    """A second list of rounds also marks a hand: one whose own beginning is damaged."""
    has_rounds = False
    for match in _START_OR_ROUNDS.finditer(text):
        is_rounds = match.lastgroup == "rounds"
        if has_rounds or not is_rounds:
            yield match.start()
        has_rounds = is_rounds


def read_hand(text: str) -> Account:
    if not (start := _START.match(text)):
        raise UnreadableError('the "ohh" that begins the hand is missing or damaged')
    try:
        fields = _decoder.raw_decode(text, start.end())[0]
        game = fields.get("game_type") if isinstance(fields, dict) else None
        if isinstance(game, str) and re.sub(r"\W", "", game).lower() != schema.HOLDEM.lower():
            raise OtherGameError(game[:60])
        hand = msgspec.convert(fields, schema.Hand, strict=False)
    except msgspec.ValidationError as error:
        raise UnreadableError(str(error)) from error
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not valid JSON: {error}") from error

    account = _heading(hand)
    seats = {str(player.id): read_seat(player.seat) for player in hand.players}
    if len(set(seats.values())) < len(hand.players):
        raise UnreadableError("two players have the same id or seat")
    account.hero = seats.get(str(hand.hero_player_id))

    def seat_of(player_id: object) -> int:
        if str(player_id) not in seats:
            raise UnreadableError(f"no player has the id {excerpt(player_id)}")
        return seats[str(player_id)]

    for part in hand.rounds:
        street = _street(part)
        if street and (cards := _cards(part.cards)) and street is not Street.PREFLOP:
            _deal(account.boards, street, cards)
        for action in part.actions or ():
            name = action.action = action.action.strip().lower()
            if name in _KINDS or name in ("dealt cards", "shows cards", "mucks cards"):
                _act(account, street or Street.RIVER, seat_of(action.player_id), action)
            elif name in _OUTSIDE_MONEY and action.amount:
                account.problems.append(f"Money that no bet explains is moved, by `{name}`.")

    # Files list players who wait for a seat in the game, often without saying so.
    active = {step.seat for step in account.steps} | {post[0] for post in account.posts}
    for player in hand.players:
        if player.seat in active or player.seat in account.holes:
            named = player.name not in ("", unnamed(player.seat))
            account.names[player.seat] = read_name(player.name) if named else None
            account.stacks[player.seat] = exact(player.starting_stack)

    if hand.pots:
        collected: dict[int, int] = {}
        account.collected = collected
        account.total_pot = sum(exact(pot.amount) for pot in hand.pots)
        fees = [fee for pot in hand.pots for fee in (pot.rake, pot.jackpot) if fee is not None]
        account.rake = sum(map(exact, fees)) if fees else None
        pots = sorted(hand.pots, key=lambda pot: pot.number or 0)
        account.pots_after_rake = [
            exact(pot.amount) - exact(pot.rake or 0) - exact(pot.jackpot or 0) for pot in pots
        ]
        for win in (win for pot in pots for win in pot.player_wins or ()):
            seat = seat_of(win.player_id)
            collected[seat] = collected.get(seat, 0) + exact(win.win_amount or 0)
            if win.win_amount:
                account.payments.append((seat, exact(win.win_amount)))
            if win.cashout_amount:
                account.cash_out(seat, exact(win.cashout_amount), exact(win.cashout_fee or 0))
    else:
        account.problems.append("No pot is recorded.")
    return account


def _heading(hand: schema.Hand) -> Account:
    bets = hand.bet_limit or schema.BetLimit(bet_type="NL")
    if (limit := _LIMITS.get(bets.bet_type.upper())) is None:
        raise UnreadableError(f"the bet type {excerpt(bets.bet_type)} is not NL, PL or FL")
    account = Account(
        source=Source.OHH,
        site=read_name(hand.site_name or hand.network_name or UNKNOWN),
        table=read_name(str(hand.table_name or "")),
        hand_id=None if hand.game_number in (None, "") else read_name(str(hand.game_number)),
        time=_time(hand.start_date_utc),
        limit=Limit.POT_LIMIT_PREFLOP if LIMIT_FLAG in (hand.flags or ()) else limit,
        cap=exact(bets.bet_cap or 0) or None,
        max_seats=hand.table_size and read_seat(hand.table_size),
        button=hand.dealer_seat and read_seat(hand.dealer_seat),
        small_blind=exact(hand.small_blind_amount or 0) or None,
        big_blind=exact(hand.big_blind_amount),
    )
    code = read_name(hand.currency or NO_CODE).upper()
    account.currency = _CURRENCIES.get(code, code)
    if hand.tournament or (hand.tournament is None and hand.tournament_info):
        number = (hand.tournament_info or schema.TournamentInfo()).tournament_number
        account.tournament = Tournament(read_name(str(number)) if number else None)
        account.currency = CHIPS
    return account


def _time(text: str | None) -> datetime | None:
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UnreadableError(f"{excerpt(text)} is not a time") from None
    return None if time == NO_TIME else time


def _street(part: schema.Round) -> Street | None:
    """None for the showdown, and for a converter's own round with no betting in it."""
    name = re.sub(r"[\W_]", "", part.street).lower()
    has_betting = any(action.action.strip().lower() in _KINDS for action in part.actions or ())
    if name not in _STREETS and has_betting:
        raise UnreadableError(f"{excerpt(part.street)} is not a street of Hold'em")
    return _STREETS.get(name)


def _deal(boards: list[tuple[str, ...]], street: Street, cards: tuple[str, ...]) -> None:
    """A street that comes again begins another board."""
    earlier = 0 if street is Street.FLOP else BOARD_SIZE[street] - 1
    if len(cards) == BOARD_SIZE[street]:  # some converters repeat the earlier cards
        cards = cards[earlier:]
    for index, board in enumerate(boards):
        if len(board) == earlier:
            boards[index] += cards
            return
    boards.append((boards[0][:earlier] if boards else ()) + cards)


def _act(account: Account, street: Street, seat: int, action: schema.Action) -> None:
    if cards := _cards(action.cards):
        account.reveal(seat, cards)
    kind = _KINDS.get(action.action)
    if kind in POSTS:
        in_place = kind is Kind.POST_SB and all(post[1] is not kind for post in account.posts)
        if in_place:  # some files list the big blind first
            account.posts.append((seat, kind, exact(action.amount or 0)))
        else:
            account.post(seat, kind, exact(action.amount or 0))
    elif kind:
        chips = exact(action.amount or 0)
        all_in = bool(action.is_allin and chips and kind is not Kind.FOLD)
        account.steps.append(Step(street, seat, kind, chips, all_in=all_in))
    elif action.action == schema.MUCKS.lower():
        account.mucked.add(seat)


def _cards(cards: schema.Cards) -> tuple[str, ...]:
    return read_cards(" ".join(cards) if isinstance(cards, list) else cards or "")
