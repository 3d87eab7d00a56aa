"""Commands for setting machines up: `doctor` and `credentials`."""

import socket
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlsplit

import typer

from glyphs.errors import RailbirdError
from pipeline.formats.text import printable
from railbird.cli.common import Json, begin, print_json
from railbird.cli.settings import load_settings

if TYPE_CHECKING:
    from pipeline.streams.connection import Client

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::", "*")


def doctor(context: typer.Context, as_json: Json = False) -> None:
    """Check this machine, and say how to mend each fault.

    It looks at the display, Redis, the store, the profiles and the versions.

    Example: railbird doctor
    """
    from workers.monitor.doctor import Finding, Severity, examine

    try:
        load_settings(context.find_root())
        settings = begin("doctor", quiet=True)
    except RailbirdError as error:
        findings = iter([Finding("settings", Severity.FAILED, str(error))])
    else:
        findings = examine(settings)
    has_failed = False
    for finding in findings:
        has_failed |= finding.verdict is Severity.FAILED
        if as_json:
            print_json(finding)
        else:
            verdict = typer.style(f"{finding.verdict:8}", _COLOURS[finding.verdict])
            typer.echo(f"{verdict}{finding.subject:10}{printable(finding.detail)}")
    if has_failed:
        raise typer.Exit(1)


def credentials(
    name: Annotated[
        str | None, typer.Argument(help="What to call the other machine. Without it, list all.")
    ] = None,
    role: Annotated[
        Literal["agent", "subscriber", "worker"],
        typer.Option(help="An agent may only send its frames and logs; a worker is fully trusted."),
    ] = "agent",
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="How that machine reaches this Redis.")
    ] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="Withdraw them instead.")] = False,
    as_json: Json = False,
) -> None:
    """Make a Redis user for another machine.

    Run it on the hub. It prints the RAILBIRD_REDIS_URL for that machine.

    Example: railbird credentials laptop
    """
    from workers.redis import credentials as users

    settings = begin("credentials", quiet=True)
    client = settings.connect()
    known = users.granted(client)
    if name is None:
        if revoke:
            raise RailbirdError("--revoke needs the name whose credentials are to go")
        _list(known, as_json)
        return
    user = users.user_name(users.Access(role), name)
    if revoke:
        users.revoke(client, users.Access(role), name)
        print_json({"revoked": user}) if as_json else print(f"Revoked {user}.")
    else:
        scheme, place = _public_address(client, settings.url, host)
        url = f"{scheme}://{user}:{users.grant(client, users.Access(role), name)}@{place}"
        print_json({"user": user, "url": url}) if as_json else print(url)
        if (role, name) in known:
            _remark(f"the earlier URL of {user} no longer works")
    if not users.save(client):
        _remark("Redis will forget this when it restarts: give it an `aclfile` that it can write")
    if users.is_open_to_all(client):
        _remark(users.OPEN_TO_ALL)
    if not (revoke or as_json) and sys.stdout.isatty():
        _remark("on the other machine, set RAILBIRD_REDIS_URL to this; it is not shown again")


def _list(known: Sequence[tuple[str, str]], as_json: bool) -> None:
    for role, name in known:
        print_json({"role": role, "name": name}) if as_json else print(
            printable(f"{role:12}{name}")
        )
    if not known:
        _remark("there are no credentials yet: `railbird credentials NAME` makes some")


def _public_address(client: "Client", url: str, host: str | None) -> tuple[str, str]:
    parts, database = urlsplit(url), client.connection_pool.connection_kwargs.get("db", 0)
    scheme, own, port = parts.scheme, parts.hostname or "localhost", parts.port or 6379
    if scheme == "unix":
        listening = client.config_get("port", "bind")
        scheme, own, port = "redis", listening["bind"].partition(" ")[0], int(listening["port"])
    if not port:
        raise RailbirdError(
            "no other machine can reach this Redis: start the hub with "
            "`railbird up --listen 0.0.0.0`, then run this again"
        )
    is_everywhere = own in _EVERYWHERE
    host = host or (socket.gethostname() if is_everywhere else own)
    if host in _LOOPBACK:
        _remark(f"{host} works on this machine only: --host names the address that others use")
    return scheme, f"{f'[{host}]' if ':' in host else host}:{port}/{database}"


def _remark(text: str) -> None:
    print(f"railbird: {printable(text)}", file=sys.stderr)
