"""The steps that the search may take between two views."""

from collections.abc import Iterator, Mapping
from itertools import chain

from pipeline.poker.betting import BOARD_SIZE, Kind
from pipeline.reducer.observe.view import View
from pipeline.reducer.search.expected_screen import Phase
from pipeline.reducer.search.node import Node

_MAX_UNSEEN_RAISES = 4


class Successors:
    """The nodes that may follow one node by the time of one view.

    Chips, folds and streets cannot be taken back, so a step that overshoots the view is sure to
    cost faults. Counting those on the way keeps the walk small.
    """

    def __init__(self, start: Node, view: View, ranks: Mapping[int, int]) -> None:
        self._start, self._view, self._ranks = start, view, ranks
        # Once a pot is paid, stacks no longer tell what was spent.
        self._paid = view.may_be_paid and any(
            shown is not None and shown > player.stack
            for shown, player in zip(view.stacks, start.betting.players, strict=True)
        )

    def within(self, budget: int) -> Iterator[Node]:
        pending = [(self._start, budget, _MAX_UNSEEN_RAISES)]
        while pending:
            node, budget, raises = pending.pop()
            yield node
            if self._view.before_play:
                return
            if node.betting.turn is None:
                swept = node.swept(self._ranks)
                if swept and (left := budget - self._sweep_cost(swept)) >= 0:
                    pending.append((swept, left, raises))
                continue
            budget -= self._view.board_at_most < BOARD_SIZE[node.betting.street]
            if (left := budget - self._fold_cost(node)) >= 0:
                pending.append((node.folded(), left, raises))
            betting = node.betting
            call = min(betting.price, betting.actor.bet + betting.actor.stack)
            if (left := budget - self._payment_cost(node, call)) >= 0:
                pending.append((node.called(), left, raises))
            for total in self._raise_totals(node) if raises else ():
                if (left := budget - self._paid - self._payment_cost(node, total)) >= 0:
                    pending.append((node.raised_to(total), left, raises - 1))

    def _raise_totals(self, node: Node) -> list[int]:
        """The amounts that the view suggests, and the least as a stand-in for an unseen one."""
        betting, view = node.betting, self._view
        if not (legal := betting.raise_range()):
            return []
        earlier = betting.actor.spent - betting.actor.bet
        totals = {legal[0]}
        if self._paid:
            totals.add(legal[-1])
        shown = zip(betting.players, zip(view.stacks, view.bets, strict=True), strict=True)
        for player, (stack, bet) in chain(shown, zip(betting.players, view.hints, strict=False)):
            if bet:
                totals.add(bet)
            if stack is not None:
                spent = player.stack + player.spent - stack
                totals |= {spent - earlier, spent - earlier - (bet or 0)}
        return sorted(total for total in totals if total in legal)

    def _fold_cost(self, node: Node) -> int:
        view, turn, actor = self._view, node.betting.turn, node.betting.actor
        assert turn is not None
        stack, bet = view.stacks[turn], view.bets[turn]
        return (
            (view.holding[turn] is True)
            + self._lacks_label(node, Kind.FOLD)
            + (stack is not None and stack != actor.stack)
            + (bet is not None and bet > actor.bet)
        )

    def _payment_cost(self, node: Node, total: int) -> int:
        view, turn, actor = self._view, node.betting.turn, node.betting.actor
        assert turn is not None
        chips = total - actor.bet
        if not chips:
            return view.labels[turn] == "" and self._lacks_label(node, Kind.CHECK)
        stack, bet = view.stacks[turn], view.bets[turn]
        overspent = stack is not None and stack > actor.stack - chips
        if self._paid:
            return 0
        in_play = view.in_play
        cost = overspent + (
            in_play is not None and node.least_pot + node.all_bets + chips > in_play
        )
        if view.pot is None or view.all_bets is None:
            same_street = view.board_at_least <= BOARD_SIZE[node.betting.street]
            return cost + (same_street and bet is not None and 0 < bet < total)
        if view.pot != node.pot:
            return cost
        unlabelled = view.labels[turn] == "" and not node.brief_labels
        return cost + (bet is not None and bet < total) + unlabelled

    def _lacks_label(self, node: Node, kind: Kind) -> bool:
        """Whether the view is still on this street, and lacks the actor's label."""
        view, betting = self._view, node.betting
        assert betting.turn is not None
        return (
            not node.brief_labels
            and view.labels[betting.turn] not in (kind.value, None)
            and view.pot == node.pot
            and view.board_at_least <= BOARD_SIZE[betting.street]
        )

    def _sweep_cost(self, swept: Node) -> int:
        view = self._view
        if swept.phase is Phase.PAID or swept.is_settling or self._paid:
            return 0
        if view.pot is None or view.pot >= swept.least_pot:
            return 0
        return 1 + sum(map(bool, view.bets))
