"""Stores some hands, with all that follows for those stored before, inside one transaction."""

from collections.abc import Sequence

from sqlalchemy import Connection

from pipeline.store.rows import Derived
from pipeline.store.write import evidence, former_ids, respelling, writer
from pipeline.store.write.dedupe import Plan


def place(
    connection: Connection, incoming: Sequence[Derived], known: writer.NameKeys
) -> tuple[Plan, writer.NameKeys]:
    plan = Plan(connection, incoming)
    inherited = evidence.rows(connection, plan.removals, only_corrected=True)
    writer.remove(connection, plan.removals)
    names = writer.insert(connection, plan.insertions, known)
    evidence.put_back(connection, inherited, plan.successors)
    doubted = [(old, new) for old, new in plan.outranked if old.problems or old.corrections]
    former_ids.note(connection, [(old.id, new.id) for old, new in doubted])
    respelling.follow(connection, plan.outranked)
    respelling.respell(connection, [each for new in incoming for each in new.respellings])
    return plan, names
