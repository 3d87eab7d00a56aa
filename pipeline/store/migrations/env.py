"""Run by Alembic, inside the transaction that `open_database` has begun."""

from alembic import context

from pipeline.store.database import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
