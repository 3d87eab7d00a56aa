"""One hand's text to a parsed hand. A line of the play that is not understood is a problem."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from pipeline.formats.pokerstars.heading import read_table, read_title
from pipeline.formats.pokerstars.notices import is_notice
from pipeline.formats.text import unnamed
from pipeline.formats.values import UnreadableError, excerpt, read_amount, read_cards, read_name
from pipeline.poker.betting import Kind, Street
from pipeline.poker.parsed_hand import ParsedHand, Step
from pipeline.poker.problems import Problem
from pipeline.poker.rules import Limit

RUNS = ("FIRST", "SECOND", "THIRD")

_LONGEST_LINE = 1000
_A = r"((?:Rs\.\s?|[A-Z]{0,2}[^\w\s.,()\[\]+-]\s?)?\d(?:[\d.,\xa0]*\d)?(?:\s?[€$£])?)"
_SEAT = re.compile(rf"Seat (\d\d?): (.+) \({_A}(?: in chips)?(?:, [^()]*)?\)([^()]*(?:\(.*\))?)")
_AWAY = re.compile("sitting out|out of hand")
_STREET = re.compile(r"\*\*\* (?:(FIRST|SECOND|THIRD) )?(FLOP|TURN|RIVER) ([^\[]{0,4}\[[^:]*)")
_SHOWDOWN = re.compile(r"\*\*\* (?:(FIRST|SECOND|THIRD) )?SHOW ?DOWN \*\*\*")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_PLAYER_LINE = re.compile(
    rf"(folds|checks|calls|bets|raises|straddles?|shows|mucks|doesn't show"
    r"|posts(?: (?:the|an?|small|big|&|and|blinds?|ante|dead|missed|straddle|button))*)"
    rf"(?: {_A})?(?: to {_A})?(?: \[([^\]]*)\])?"
    r"(?P<all_in> and is all.in| and has reached the .* cap)?(?: hand| cards| \(.*\))?"
)
_DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]*)\]")
_TWO_CARDS = re.compile(r"\[([2-9TJQKA][cdhs] [2-9TJQKA][cdhs])\]")
_RETURNED = re.compile(rf"Uncalled bet \({_A}\) returned to (.+)")
_COLLECTED = re.compile(rf"(.+) collected \(?{_A}\)? from (?:the )?(main |side )?pot(?:-(\d\d?))?")
_CASHED_OUT = re.compile(rf"(.+) cashed out the hand for {_A}(?: \| Cash Out Fee {_A})?")
_INSURED = re.compile(rf"(Receives Cashout|Pays Cashout Risk) \({_A}\)")
_SIDE_BET = re.compile(r"(?:insurance|cash ?out)\D*\d", re.IGNORECASE)
_SHOWS = re.compile(r"(.+) shows \[([^\[\]]*)\](?: for .*)?")
_TOTAL = re.compile(rf"Total pot {_A}")
_NAMED_POT = re.compile(rf"(?:Main pot|Side pot(?:-\d+)?) {_A}")
_FEES = re.compile(rf"\| *(?:Rake|Jackpot|Bingo|Fortune|Tax|JP Fee) {_A}")
_BOARD = re.compile(r"(?:(FIRST|SECOND|THIRD) )?Board \[([^\]]*)\]")
_SUMMARY_SEAT = re.compile(r"Seat (\d\d?): ")
_SUMMARY_CARDS = re.compile(r" (showed|mucked) \[([^\]]*)\]")
_SUMMARY_WIN = re.compile(rf" (?:collected|won) \(?{_A}")
_DECISIONS = {
    "folds": Kind.FOLD,
    "checks": Kind.CHECK,
    "calls": Kind.CALL,
    "bets": Kind.BET,
    "raises": Kind.RAISE,
}
_POSTS = {
    "ante": Kind.POST_ANTE,
    "dead": Kind.POST_DEAD,
    "missed": Kind.POST_DEAD,
    "small": Kind.POST_SB,
    "straddle": Kind.POST_STRADDLE,
}
_HEADINGS = {"*** HOLE CARDS ***", "*** SHOW DOWN ***"}
_STREETS = {"FLOP": Street.FLOP, "TURN": Street.TURN, "RIVER": Street.RIVER}


class _PlayerLine(NamedTuple):
    """What follows a player's name and a colon."""

    verb: str
    kind: Kind | None
    chips: int | None
    total: int | None
    cards: tuple[str, ...]
    all_in: bool


def read_hand(text: str, zone: str) -> ParsedHand:
    if "\xa0in\xa0chips" in text:  # copied from a web page
        text = text.replace("\xa0", " ")
    lines = [line for raw in text.split("\n") if (line := raw.strip(" \t\xa0"))]
    reader = _Reader(read_title(lines[0], zone))
    # Cut short, a long line can still be chat, but nothing else.
    reader.read([line if len(line) <= _LONGEST_LINE else line[:300] + "…" for line in lines[1:]])
    return reader.parsed


@lru_cache(maxsize=2**13)
def _player_line(text: str) -> _PlayerLine | None:
    if not (match := _PLAYER_LINE.fullmatch(text.replace("\xa0", " "))):
        return None
    verb, chips, total, cards, all_in = match.groups()
    if not (chips or total) and verb.startswith(("calls", "bets", "raises", "posts", "straddle")):
        return None
    if (chips or total) and verb in ("folds", "checks", "shows", "mucks", "doesn't show"):
        return None
    return _PlayerLine(
        verb,
        _DECISIONS.get(verb),
        read_amount(chips) if chips else None,
        read_amount(total) if total else None,
        read_cards(cards or ""),
        bool(all_in),
    )


class _Reader:
    def __init__(self, parsed: ParsedHand) -> None:
        self.parsed = parsed
        self._seats: dict[str, int] = {}
        self._away: set[int] = set()
        self._street = Street.PREFLOP
        self._boards: dict[int, tuple[str, ...]] = {}
        self._collected: dict[int, int] = defaultdict(int)
        self._returned: dict[int, int] = defaultdict(int)
        self._payments: list[tuple[tuple[int, int], int, int]] = []
        """Each with its board's and its pot's number."""
        self._showdown = 0
        self._risks: dict[int, int] = defaultdict(int)
        self._showed: set[int] = set()
        self._dealt_to: list[int] = []
        self._dealt_unseen: set[int] = set()
        self._summary: dict[int, str] = {}

    def read(self, lines: list[str]) -> None:
        parsed, seats, steps = self.parsed, self._seats, self.parsed.steps
        at = 1 if lines and read_table(parsed, lines[0]) else 0
        for index in range(at, len(lines)):
            # Notices of players who come and go may stand among the seats.
            if not (steps or parsed.posts) and (match := _SEAT.fullmatch(lines[index])):
                self._sit(*match.groups())
                continue
            name, _, rest = lines[index].rpartition(": ")
            if name in seats and (said := _player_line(rest)):
                _, kind, chips, total, cards, all_in = said
                if kind:
                    steps.append(Step(self._street, seats[name], kind, chips, total, all_in))
                if cards or not kind:
                    self._show_or_post(seats[name], said)
            elif lines[index] == "*** SUMMARY ***":
                self._read_summary(lines[index + 1 :])
                break
            else:
                self._read_other_line(lines[index], name, rest)
        if not seats:
            raise UnreadableError("no seats are listed")
        if parsed.total_pot is None:
            cut_short = {"The text stops before the hand's summary.": Problem.END_UNSEEN}
            parsed.problems = cut_short | parsed.problems
        self._finish()

    def _sit(self, number: str, name: str, stack: str, note: str) -> None:
        parsed, seat = self.parsed, int(number)
        if name.lstrip() in self._seats or seat in parsed.stacks:
            parsed.doubt(Problem.DEALT_IN_UNCLEAR, f"Seat {seat} or its player is listed twice.")
        self._seats[name.lstrip()] = self._seats[name.strip()] = seat
        parsed.names[seat] = None if name == unnamed(seat) else read_name(name)
        parsed.stacks[seat] = read_amount(stack)
        if note and _AWAY.search(note):
            self._away.add(seat)
        if note == " [hero]":
            parsed.hero = seat

    def _show_or_post(self, seat: int, said: _PlayerLine) -> None:
        if said.cards:
            self.parsed.reveal(seat, said.cards)
        if said.verb == "shows":
            self._showed.add(seat)
        elif said.verb == "mucks":
            self.parsed.mucked.add(seat)
        elif said.kind is None and (chips := said.total or said.chips):
            self._post(seat, said.verb, chips)

    def _post(self, seat: int, verb: str, chips: int) -> None:
        if "&" in verb:
            big = min(chips, self.parsed.big_blind or 0)
            self.parsed.post(seat, Kind.POST_DEAD, chips - big)
            self.parsed.post(seat, Kind.POST_EXTRA, big)
        else:
            kind = next((kind for word, kind in _POSTS.items() if word in verb), Kind.POST_BB)
            self.parsed.post(seat, kind, chips)

    def _read_other_line(self, line: str, speaker: str, rest: str) -> None:
        parsed, seats = self.parsed, self._seats
        if line in _HEADINGS:
            return
        if line.startswith("*** ") and not speaker and (street := _STREET.fullmatch(line)):
            self._street = _STREETS[street[2]]
            self._deal(street[1], " ".join(_BRACKETS.findall(street[3])))
        elif line.startswith("Dealt to ") and line[9:] in seats:
            self._dealt_unseen.add(seats[line[9:]])
        elif (match := _DEALT.fullmatch(line)) and match[1] in seats:
            self._dealt_to.append(seats[match[1]])
            parsed.reveal(seats[match[1]], read_cards(match[2]))
        elif (match := _RETURNED.fullmatch(line)) and match[2] in seats:
            self._returned[seats[match[2]]] += read_amount(match[1])
        elif " collected " in line and (match := _COLLECTED.fullmatch(line)) and match[1] in seats:
            chips = read_amount(match[2])
            self._collected[seats[match[1]]] += chips
            pot = int(match[4] or match[3] == "side ")
            self._payments.append(((self._showdown, pot), seats[match[1]], chips))
        elif line.startswith("*** ") and (match := _SHOWDOWN.fullmatch(line)):
            self._showdown = RUNS.index(match[1] or RUNS[0])
        elif " cashed " in line and (match := _CASHED_OUT.fullmatch(line)) and match[1] in seats:
            parsed.cash_out(seats[match[1]], read_amount(match[2]), read_amount(match[3] or "0"))
        elif " shows " in line and (match := _SHOWS.fullmatch(line)) and match[1] in seats:
            self._showed.add(seats[match[1]])
            parsed.reveal(seats[match[1]], read_cards(match[2]))
        elif speaker in seats and (match := _INSURED.fullmatch(rest)):
            if match[1] == "Receives Cashout":
                parsed.cash_out(seats[speaker], read_amount(match[2]), 0)
            else:
                self._risks[seats[speaker]] += read_amount(match[2])
        elif speaker in seats and _SIDE_BET.search(rest):
            parsed.doubt(
                Problem.OUTSIDE_MONEY, f"{read_name(speaker)} has a side bet that cannot be read."
            )
        elif is_notice(line, seats):
            return
        elif speaker and _player_line(rest):
            parsed.doubt(
                Problem.DEALT_IN_UNCLEAR, f"{read_name(speaker[:60])} acts, but has no seat."
            )
        elif line.rstrip(".").lower() == "hand cancelled":
            parsed.doubt(Problem.CANCELLED, "The hand was cancelled.")
        else:
            self._not_understood(line)

    def _not_understood(self, line: str) -> None:
        self.parsed.doubt(Problem.NOT_UNDERSTOOD, f"The line {excerpt(line)} is not understood.")

    def _deal(self, run: str | None, text: str) -> None:
        number, cards = RUNS.index(run) if run else 0, read_cards(text)
        known = self._boards.get(number, ())
        if len(cards) == 1:  # some converters do not repeat the earlier cards
            cards = known + cards
        if cards[: len(known)] != known[: len(cards)]:
            both = f"{' '.join(known)} and {' '.join(cards)}"
            self.parsed.doubt(Problem.CARD_CONFLICT, f"The board is both {both}.")
        self._boards[number] = max(known, cards, key=len)

    def _read_summary(self, lines: list[str]) -> None:
        parsed = self.parsed
        for line in lines:
            if match := _SUMMARY_SEAT.match(line):
                name = parsed.names.get(seat := int(match[1])) or ""
                self._summary[seat] = rest = line[match.end() :].removeprefix(name)
                if "[" in rest and (cards := _SUMMARY_CARDS.search(rest)):
                    parsed.reveal(seat, read_cards(cards[2]))
                    (self._showed if cards[1] == "showed" else parsed.mucked).add(seat)
                elif "[" in rest:
                    self._check_for_lost_cards(line)
            elif parsed.total_pot is None and (match := _TOTAL.match(line)):
                parsed.total_pot = read_amount(match[1])
                parsed.pots_after_rake = list(map(read_amount, _NAMED_POT.findall(line)))
                fees = _FEES.findall(line)
                parsed.rake = sum(map(read_amount, fees)) if fees else None
            elif match := _BOARD.fullmatch(line):
                self._deal(match[1], match[2])
            else:
                self._check_for_lost_cards(line)

    def _check_for_lost_cards(self, line: str) -> None:
        """The summary repeats the play in many wordings, but only it gives mucked cards."""
        known = {card for hole in self.parsed.holes.values() for card in hole}
        if any(not known.issuperset(cards.split()) for cards in _TWO_CARDS.findall(line)):
            self._not_understood(line)

    def _finish(self) -> None:
        parsed = self.parsed
        if not self._collected and not parsed.cash_outs:  # some converters pay in the summary
            for seat, text in self._summary.items():
                for won in _SUMMARY_WIN.findall(text):
                    self._collected[seat] += read_amount(won)
        # GGPoker pays a winner who cashed out the whole pot, and then takes the risk back.
        for seat, risk in self._risks.items():
            if (won := self._collected.pop(seat, 0)) < risk:
                parsed.doubt(
                    Problem.PAYOUT_WRONG, f"{parsed.who(seat)} pays back more than was won."
                )
            parsed.cash_out(seat, max(0, won - risk), 0)
        for seat, text in self._summary.items():
            if "cashed out)" in text and seat not in parsed.cash_outs:
                parsed.doubt(
                    Problem.CASHED_OUT, f"{parsed.who(seat)} cashes out, but no amount is given."
                )
        parsed.collected, parsed.returned = self._collected, self._returned
        self._payments.sort(key=lambda payment: payment[0])
        parsed.payments = [payment[1:] for payment in self._payments]
        parsed.mucked -= self._showed
        parsed.boards = [board for _, board in sorted(self._boards.items())]
        if len(self._dealt_to) == 1:
            parsed.hero = self._dealt_to[0]
        for seat, kind, chips in parsed.posts if parsed.limit is Limit.FIXED_LIMIT else ():
            posted = sum(post[2] for post in parsed.posts if post[0] == seat)
            if kind is Kind.POST_SB and posted != parsed.stacks[seat]:
                parsed.small_blind = chips  # the heading does not give it
        # A tournament deals in those who sit out; a cash game does not.
        active = {step.seat for step in parsed.steps} | {post[0] for post in parsed.posts}
        for seat in parsed.stacks.keys() - active - self._dealt_unseen - parsed.holes.keys():
            said = self._summary.get(seat, "")
            if (seat in self._away or self._summary) and "folded" not in said:
                del parsed.stacks[seat]
