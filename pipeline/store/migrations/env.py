"""Run by Alembic, inside the transaction that `open_database` has begun."""

from alembic import context

from pipeline.store import requirements
from pipeline.store.database import VERSION_TABLE

connection = context.config.attributes["connection"]
requirements.check(connection)
context.configure(connection=connection, version_table=VERSION_TABLE)
context.run_migrations()
