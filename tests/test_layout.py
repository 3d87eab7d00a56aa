import ast
import re
from importlib.util import resolve_name

import pytest

from harness.samples import ROOT

LAYERS = ["glyphs", "pipeline", "workers", "railbird"]
LATE = re.compile("(import_module|__import__)$")


def imports_in(source, package):
    """Whole names, however the import is written, even in a string for `import_module`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and node.args and LATE.search(ast.unparse(node.func)):
            yield from re.findall(r"^f?'([\w.]+)", ast.unparse(node.args[0]))


def imports(folder):
    found = {
        name
        for path in (ROOT / folder).rglob("*.py")
        for name in imports_in(
            path.read_text("utf-8"), ".".join(path.parent.relative_to(ROOT).parts)
        )
    }
    assert found
    return found


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    above = [*LAYERS[LAYERS.index(layer) + 1 :], "tests", "benchmarks"]
    assert [name for name in imports(layer) if name.partition(".")[0] in above] == []


def test_the_rules_import_nothing_else_of_ours():
    ours = {name for name in imports("pipeline/poker") if name.partition(".")[0] in LAYERS}
    assert {".".join(name.split(".")[:2]) for name in ours} == {"pipeline.poker"}


@pytest.mark.parametrize(
    "source",
    [
        "import pipeline.store as store",
        "from pipeline import store",
        "from .. import store",
        "def late():\n    from ..store.hands import HandStore",
        "importlib.import_module(f'pipeline.store.{name}')",
    ],
)
def test_no_way_of_importing_is_overlooked(source):
    (name,) = imports_in(source, "pipeline.poker")
    assert name.startswith("pipeline.store")
