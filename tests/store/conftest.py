import pytest

from railbird import open_store


@pytest.fixture
def tracker(database, tmp_path):
    """An empty store, with `take` to import some text."""
    with open_store(database) as store:

        def take(text):
            (path := tmp_path / "history").write_text(text, "utf-8")
            return store.import_histories(path)

        store.take = take
        yield store
