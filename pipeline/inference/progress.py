"""Says what has been found of a new client, and what is still awaited."""

from glyphs.values.field import Role
from pipeline.inference.trial import Trial

_FOUND = {
    "the bets": {Role.BET},
    "the pot": {Role.POT, Role.BETS, Role.TOTAL},
    "the button": {Role.MARKER},
}


def describe(trial: Trial | None, proofs: int) -> str:
    if trial is None:
        return "waiting for two players with stacks"
    roles = {field.role for field in trial.profile.fields}
    found = [f"{len(trial.profile.spec.layout.seats)} seats"]
    found += [words for words, own in _FOUND.items() if own & roles]
    awaited = [words for words, own in _FOUND.items() if not own & roles]
    if (hands := proofs - trial.proved) > 0:
        awaited.append(f"{hands} more proved hand{'s' * (hands > 1)}")
    why = f". The last hand was not proved: {problem}" if (problem := trial.last_problem) else ""
    return f"found {', '.join(found)}; waiting for {', '.join(awaited)}{why}"
