"""Redis users for other machines, each allowed only what its role needs."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from hashlib import sha256
from urllib.parse import unquote, urlsplit

import redis

from glyphs.errors import RailbirdError
from pipeline.capture.agent import key_name
from pipeline.streams import keys
from pipeline.streams.connection import Client

OPEN_TO_ALL = (
    "whoever reaches this Redis's port can run code on the workers: "
    "give its `default` user a password, or turn that user off"
)


class Role(StrEnum):
    AGENT = "agent"
    SUBSCRIBER = "subscriber"
    WORKER = "worker"


def user_name(role: Role, name: str) -> str:
    return f"{role}-{name}"


def agent_identity(url: str) -> str | None:
    """The name that an agent's credentials were made for."""
    with suppress(ValueError):
        role, _, name = unquote(urlsplit(url).username or "").partition("-")
        if role == Role.AGENT and name:
            return name
    return None


def rules(role: Role, name: str, database: int) -> list[str]:
    common = ["+ping", "+get", "+time", f"+select|{database}", f"%R~{keys.HUB}"]
    if role is Role.AGENT:
        own = f"{name}:*"
        return [
            *common,
            *("+xadd", "+xlen", "+xrevrange", "+hget", "+multi", "+exec"),
            f"~{keys.frames(own)}",
            f"%W~{keys.agent_log(name)}",
            f"%R~{keys.progress('ocr', own)}",  # where a worker asks for a keyframe
            f"%R~{keys.profile('*')}",
        ]
    if role is Role.SUBSCRIBER:
        return [
            *common,
            *("+xread", "+xrevrange", "+hget", "+hset"),
            *(f"%R~{keys.HANDS}", f"%R~{keys.TRIMMED}", f"~{keys.SUBSCRIBERS}"),
        ]
    return ["~*", "&*", "+@all", "-@dangerous", "+info"]


def grant(client: Client, role: Role, name: str) -> str:
    """Returns the password, of which Redis keeps only a hash. An earlier one stops working."""
    if not name or name != key_name(name):
        raise RailbirdError("a name for credentials has up to 40 of A-Z, a-z, 0-9, _ . and -")
    password, user = secrets.token_hex(24), user_name(role, name)
    database = client.connection_pool.connection_kwargs.get("db", 0)
    hashed = f"#{sha256(password.encode()).hexdigest()}"
    with _as_administrator():
        client.acl_deluser(user)  # which also ends its connections
        client.execute_command("ACL SETUSER", user, "on", hashed, *rules(role, name, database))
    return password


def revoke(client: Client, role: Role, name: str) -> None:
    with _as_administrator():
        if not client.acl_deluser(user_name(role, name)):
            raise RailbirdError(f"there are no {role} credentials for {name!r}")


def save(client: Client) -> bool:
    """Returns whether the users will outlast a restart of Redis."""
    for command in ("ACL SAVE", "CONFIG REWRITE"):
        with suppress(redis.ResponseError):
            client.execute_command(command)
            return True
    return False


def is_open_to_all(client: Client) -> bool:
    """Whether anyone who reaches its port may do as they like. False if that cannot be asked."""
    with suppress(redis.ResponseError):
        flags = client.acl_getuser("default")["flags"]
        return "on" in flags and "nopass" in flags and client.info("server")["tcp_port"] != 0
    return False


@contextmanager
def _as_administrator() -> Iterator[None]:
    try:
        yield
    except redis.exceptions.NoPermissionError as error:
        raise RailbirdError(
            "this Redis user may not manage users: run this on the hub, with the hub's own URL"
        ) from error
