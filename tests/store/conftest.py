import pytest

from pipeline.store import schema
from pipeline.store.database import writing
from pipeline.store.hands import HandStore
from railbird import open_store
from tests.conftest import DATABASES


@pytest.fixture(scope="session", params=DATABASES)
def shared_database(request, tmp_path_factory):
    if request.param == "sqlite":
        return tmp_path_factory.mktemp("store") / "store.sqlite3"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def shared_store(shared_database):
    with HandStore(shared_database) as store:
        yield store


@pytest.fixture
def hands(shared_store):
    """An empty store. Emptying one is far quicker than making one."""
    with writing(shared_store.engine) as connection:
        for table in reversed(schema.metadata.sorted_tables):
            if table is not schema.meta:
                connection.execute(table.delete())
    shared_store._names.clear()
    return shared_store


@pytest.fixture
def tracker(database, tmp_path):
    """An empty store, with `take` to import some text."""
    with open_store(database) as store:

        def take(text):
            (path := tmp_path / "history").write_text(text, "utf-8")
            return store.import_histories(path)

        store.take = take
        yield store
