"""The options that every command takes, and the defaults that the settings file gives them."""

import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

SHARED_FLAGS = ("--config", "--home", "--redis-url", "--database-url", "--log-level")
_CONFIGURABLE = ("capture", "dashboard", "replay", "up", "worker")


def _option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, callback=_export)


def _export(parameter: typer.CallbackParam, value: str | None) -> None:
    """Through the environment a flag reaches the processes that a command starts, too."""
    if value is not None:
        os.environ[f"RAILBIRD_{str(parameter.name).upper()}"] = value


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"railbird {version('railbird')}")
        raise typer.Exit


def shared_options(
    context: typer.Context,
    config: Annotated[
        str | None, _option("FILE", "Settings; by default railbird.toml in --home.")
    ] = None,
    home: Annotated[str | None, _option("FOLDER", "Where the store and profiles are.")] = None,
    redis_url: Annotated[
        str | None, _option("URL", "A hub's Redis; by default a private one.")
    ] = None,
    database_url: Annotated[str | None, _option("URL", "PostgreSQL; by default SQLite.")] = None,
    log_level: Annotated[str | None, _option("LEVEL", "debug, info, warning or error.")] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    from workers.config.settings import Settings

    if context.invoked_subcommand != "doctor":  # which says what is wrong with the settings
        context.default_map = command_defaults(context.command, Settings.load().commands)


def command_defaults(group: Any, tables: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The file names options by their flags, and the command line by their parameters."""
    from workers.config.settings_file import unknown_setting

    commands = {name: command for name, command in group.commands.items() if name in _CONFIGURABLE}
    defaults: dict[str, Any] = {}
    for name, table in tables.items():
        if name not in commands:
            raise unknown_setting(name, _CONFIGURABLE)
        options = {
            max(option.opts, key=len).lstrip("-").replace("-", "_"): option.name
            for option in commands[name].params
            if option.param_type_name == "option"
        }
        for key in table.keys() - options.keys():
            raise unknown_setting(key, list(options), name)
        defaults[name] = {
            options[key]: value if isinstance(value, bool) else str(value)
            for key, value in table.items()
        }
    return defaults


def shared_first(arguments: Sequence[str]) -> list[str]:
    """Lets the shared options stand after a command's name as well as before it."""
    shared, others, words = [], [], iter(arguments)
    for word in words:
        if word == "--":
            others += [word, *words]
        elif word.partition("=")[0] not in SHARED_FLAGS:
            others.append(word)
        elif "=" in word:
            shared.append(word)
        elif (value := next(words, None)) is None:
            return [word]  # for the parser to say what it lacks
        else:
            shared += [word, value]
    return shared + others
