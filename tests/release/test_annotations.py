"""From Python 3.14 on, annotations are evaluated late, when members can hide outer names."""

import ast

import pytest

from harness.samples import PACKAGES, ROOT


def hidden_names(source):
    for kind in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ClassDef)):
        fields = [node for node in kind.body if isinstance(node, ast.AnnAssign)]
        methods = [n for n in kind.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
        members = {field.target.id for field in fields} | {method.name for method in methods}
        annotations = [field.annotation for field in fields] + [m.returns for m in methods]
        for method in methods:
            annotations += [n.annotation for n in ast.walk(method.args) if isinstance(n, ast.arg)]
        for node in (node for each in filter(None, annotations) for node in ast.walk(each)):
            if isinstance(node, ast.Name) and node.id in members:
                yield f"{kind.name}.{node.id}"


@pytest.mark.slow
def test_no_member_hides_a_name_that_its_class_annotates_with():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    assert paths
    assert [(p, name) for p in paths for name in hidden_names(p.read_text("utf-8"))] == []
