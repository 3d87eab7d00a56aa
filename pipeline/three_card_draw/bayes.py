"""A small discrete Bayesian network: exact inference, and the BIF interchange format."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from pipeline.odds.evaluator import Floats


class Variable(NamedTuple):
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats
    """An axis for each parent, then one for the node's own states."""


class Network:
    def __init__(self, name: str, *nodes: Variable) -> None:
        self.name = name
        self.nodes = {node.name: node for node in nodes}

    def posterior(self, name: str, evidence: Mapping[str, str]) -> dict[str, float] | None:
        """The chance of each state of a node, or None if the evidence is impossible."""
        axis = {node: place for place, node in enumerate(self.nodes)}
        factors: list[Any] = []
        for node in self.nodes.values():
            factors += [node.table, [axis[one] for one in (*node.parents, node.name)]]
        for seen, state in evidence.items():
            states = self.nodes[seen].states
            factors += [np.eye(len(states))[states.index(state)], [axis[seen]]]
        joint: Floats = np.einsum(*factors, [axis[name]], optimize="greedy")
        if not joint.any():
            return None
        return dict(zip(self.nodes[name].states, (joint / joint.sum()).tolist(), strict=True))

    def to_bif(self) -> str:
        lines = [f"network {self.name} {{", "}"]
        for node in self.nodes.values():
            states = ", ".join(map(_identifier, node.states))
            kind = f"  type discrete [ {len(node.states)} ] {{ {states} }};"
            lines += [f"variable {node.name} {{", kind, "}"]
        for node in self.nodes.values():
            given = f" | {', '.join(node.parents)}" if node.parents else ""
            lines += [f"probability ( {node.name}{given} ) {{", *self._rows(node), "}"]
        return "\n".join(lines) + "\n"

    def _rows(self, node: Variable) -> Iterator[str]:
        for index in np.ndindex(node.table.shape[:-1]):
            states = ", ".join(
                _identifier(self.nodes[parent].states[at])
                for parent, at in zip(node.parents, index, strict=True)
            )
            chances = ", ".join(
                np.format_float_positional(chance, 15, trim="0") for chance in node.table[index]
            )
            yield f"  {f'({states})' if states else 'table'} {chances};"


def _identifier(state: str) -> str:
    return state.replace(" ", "_")
