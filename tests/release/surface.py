"""The public surface, as one line for each promise.

    python -m tests.release.surface    # adds what is new to surface.txt

A released line stays for good. `--afresh` forgets those that no longer hold.
"""

import dataclasses
import inspect
import json
import re
import sys
import tempfile
from enum import Enum
from importlib import import_module
from pathlib import Path

import msgspec
from typer import Context
from typer.main import get_command

from glyphs.profile.spec import ProfileSpec
from pipeline.analytics.flags import Flag
from pipeline.poker.rules import HouseRules
from pipeline.reducer.observe.display import Display
from pipeline.store.views import NAMES as VIEWS
from railbird import open_store
from railbird.cli.main import app
from railbird.dashboard.app import dashboard
from tests.release.record_schema import PATH as RECORD_SCHEMA
from workers.config.settings import NUMBERS, TEXTS

SNAPSHOT = Path(__file__).with_name("surface.txt")
MODULES = ("railbird", "railbird.arena", "railbird.draw_poker", "railbird.models", "railbird.odds")

_PROTOCOLS = ("__enter__", "__iter__", "__next__")
_TABLES = {"rules": HouseRules, "display": Display}  # of a profile, which the pipeline reads


def promised():
    return set(SNAPSHOT.read_text("utf-8").splitlines())


def current():
    records = json.loads(RECORD_SCHEMA.read_text("utf-8"))
    profile = msgspec.json.schema(ProfileSpec)
    return {
        *(line for name in MODULES for line in of_module(import_module(name))),
        *(line for name, command in commands() for line in of_command(name, command)),
        *of_routes(dashboard(None).openapi()),
        *(line for name, kind in records["$defs"].items() for line in _record(name, kind, records)),
        *_keys("profile ", profile, profile),
        *(line for table, kind in _TABLES.items() for line in _profile_table(table, kind)),
        *_views(),
        *(f"statistic {flag}" for flag in Flag),
        *(f"setting {name}" for name in TEXTS + NUMBERS),
    }


def commands(name="railbird", command=None):
    command = command or get_command(app)
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def of_module(module):
    for name in module.__all__:
        value, path = getattr(module, name), f"python {module.__name__}.{name}"
        yield path
        if inspect.isclass(value):
            yield from _of_class(path, value)
        elif inspect.isfunction(value):
            yield from of_function(path, value)


def of_function(path, function):
    """An added parameter breaks no line, unless it is required or displaces another."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    needed = [p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_POSITIONAL]
    yield f"{path} requires ({', '.join(needed)})"
    for place, parameter in enumerate(parameters, 1):
        name = "*" * (parameter.kind is parameter.VAR_POSITIONAL) + parameter.name
        yield f"{path} takes {name}{_default(parameter.default)}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path} has {name} in place {place}"


def of_command(name, command):
    path = f"command {name}"
    needed = [p.opts[0] if is_option(p) else "argument" for p in command.params if p.required]
    yield f"{path} requires ({', '.join(needed)})"
    for place, argument in enumerate((p for p in command.params if not is_option(p)), 1):
        yield f"{path} argument {place}{'...' * (argument.nargs != 1)}"
    for option in filter(is_option, command.params):
        value = "" if option.is_flag else " VALUE" + "..." * option.multiple
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{path} {flag}{value}{_default(option.default)}"
        usage, _ = option.get_help_record(Context(command))
        for choice in re.findall(r"[\w-]+(?=\|)|(?<=\|)[\w-]+", usage):
            yield f"{path} {option.opts[0]} {choice}"


def is_option(parameter):
    return parameter.param_type_name == "option"


def of_routes(document):
    for address, methods in document["paths"].items():
        for method, route in methods.items():
            path, parameters = f"route {method.upper()} {address}", route.get("parameters", [])
            needed = sorted(p["name"] for p in parameters if p.get("required"))
            yield f"{path} requires ({', '.join(needed)})"
            for parameter in parameters:
                default = _default(parameter["schema"].get("default"))
                yield f"{path} takes {parameter['name']} in {parameter['in']}{default}"
            parts = {"body": route.get("requestBody", {}), "answer": route["responses"]["200"]}
            for title, part in parts.items():
                if content := part.get("content", {}).get("application/json"):
                    yield from _keys(f"{path} {title} ", content["schema"], document, ["Hand"])


def _of_class(path, kind):
    if issubclass(kind, Enum):
        yield from (f"{path}.{member.name} = {member.value!r}" for member in kind)
        return
    fields = getattr(kind, "__struct_fields__", None) or getattr(kind, "_fields", ())
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
    yield from (f"{path}.{field}" for field in fields)
    for name, member in inspect.getmembers(kind):
        if name.startswith("_") and name not in _PROTOCOLS:
            continue
        if isinstance(member, property):
            yield f"{path}.{name}"
        elif inspect.isfunction(member):
            yield from of_function(f"{path}.{name}", member)


def _default(value):
    if value is inspect.Parameter.empty or value is None or dataclasses.is_dataclass(value):
        return ""
    return f" = {json.dumps(list(value) if isinstance(value, range) else value)}"


def _record(name, kind, schema):
    return _keys(f"record {name}", kind, schema, list(schema["$defs"]))


def _keys(path, node, root, closed=()):
    """Each key of a JSON Schema with its types. Definitions in `closed` are not gone into."""
    if "$ref" in node:
        target, steps = root, node["$ref"].split("/")[1:]
        if steps[-1] in closed:
            yield f"{path}: {steps[-1]}"
            return
        for step in steps:
            target = target[step]
        yield from _keys(path, target, root, (*closed, steps[-1]))
    for option in node.get("anyOf", ()):
        yield from _keys(path, option, root, closed)
    for key, value in node.get("properties", {}).items():
        yield from _keys(f"{path}.{key}", value, root, closed)
    for place, item in enumerate(node.get("prefixItems", ())):
        yield from _keys(f"{path}[{place}]", item, root, closed)
    for inner in ("items", "additionalProperties"):
        if isinstance(node.get(inner), dict):
            yield from _keys(f"{path}[]", node[inner], root, closed)
    if "enum" in node:
        yield from (f"{path}: {json.dumps(value)}" for value in node["enum"])
    elif node.get("type") not in (None, "object", "array", "null"):
        yield f"{path}: {node['type']}"


def _profile_table(table, kind):
    schema = msgspec.json.schema(kind)
    return _keys(f"profile .{table}", schema, schema)


def _views():
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "store")) as store:
        for view in VIEWS:
            (columns,) = store.sql(f"SELECT * FROM {view}")
            yield from (f"view {view}.{column}" for column in columns)


if __name__ == "__main__":
    lines = current() | (set() if "--afresh" in sys.argv else promised())
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
    if broken := sorted(lines - current()):
        sys.exit("These no longer hold:\n" + "\n".join(broken))
