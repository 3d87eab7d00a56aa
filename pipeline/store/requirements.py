"""What a database must offer before tables are made in it."""

from sqlalchemy import Connection

from pipeline.store.database import StoreError, is_sqlite, where

OLDEST_SQLITE = (3, 32)  # the first to take 32,766 values in a statement
OLDEST_POSTGRESQL = (13,)  # the first with `trim_scale`


def check(connection: Connection) -> None:
    sqlite, store = is_sqlite(connection), where(connection.engine)
    name, oldest = ("SQLite", OLDEST_SQLITE) if sqlite else ("PostgreSQL", OLDEST_POSTGRESQL)
    if (version := connection.dialect.server_version_info or oldest) < oldest:
        found, needed = (".".join(map(str, numbers)) for numbers in (version, oldest))
        raise StoreError(f"the store {store} needs {name} {needed} or newer, not {found}")
    if not sqlite:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(
                f"{store} is encoded in {encoding}, which cannot hold every name: "
                "create the database with ENCODING 'UTF8'"
            )
