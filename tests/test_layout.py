import ast

import pytest

from tests.samples import ROOT

LAYERS = ["glyphs", "pipeline", "workers", "railbird"]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    above = LAYERS[LAYERS.index(layer) + 1 :]
    assert [name for name in imports(layer) if name.partition(".")[0] in above] == []


def test_the_rules_import_nothing_else_of_ours():
    ours = {name for name in imports("pipeline/poker") if name.partition(".")[0] in LAYERS}
    assert {name.rpartition(".")[0] for name in ours} == {"pipeline.poker"}
