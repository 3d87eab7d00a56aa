"""Opening the database and bringing it up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from glyphs.errors import RailbirdError

REVISION = "1"
"""The newest migration. Knowing it saves importing Alembic on every start."""

_BUSY_SECONDS = 30


class StoreError(RailbirdError):
    pass


def open_database(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")

    with reading(engine) as connection:
        revision = _revision(connection)
    if revision != REVISION:
        _migrate(engine, revision)
    return engine


@contextmanager
def reading(engine: Engine) -> Iterator[Connection]:
    try:
        with engine.connect() as connection:
            yield connection
    except DBAPIError as error:
        raise StoreError(f"cannot use the store {engine.url.database}: {error.orig}") from error


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """One transaction. It takes the lock at once: SQLite will not wait to upgrade a reader."""
    with reading(engine) as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection
        connection.commit()


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return str(connection.scalar(text("SELECT version_num FROM alembic_version")))


def _migrate(engine: Engine, revision: str | None) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if revision is not None and revision not in known:
        raise StoreError(
            f"the store {engine.url.database} was written by a newer Railbird "
            f"(format {revision}; this one reads up to {REVISION}): upgrade Railbird"
        )
    with writing(engine) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    with reading(engine) as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
