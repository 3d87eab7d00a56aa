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


class Access(StrEnum):
    AGENT = "agent"
    SUBSCRIBER = "subscriber"
    WORKER = "worker"


def user_name(role: Access, name: str) -> str:
    return f"{role}-{name}"


def holder(url: str) -> tuple[Access, str] | None:
    """What and whom a URL's credentials were made for, if Railbird made them."""
    with suppress(ValueError):
        return _parse(unquote(urlsplit(url).username or ""))
    return None


def agent_identity(url: str) -> str | None:
    role, name = holder(url) or (None, None)
    return name if role is Access.AGENT else None


def require(url: str, role: Access) -> None:
    """Redis would refuse too, but later and in its own terms."""
    if (found := holder(url)) and found[0] not in (role, Access.WORKER):
        elsewhere = "run this on the hub, or " * (role is Access.WORKER)
        raise RailbirdError(
            f"these credentials are for the role `{found[0]}`, and this needs `{role}`: {elsewhere}"
            f"make some with `railbird credentials NAME --role {role}` on the hub"
        )


def granted(client: Client) -> list[tuple[Access, str]]:
    with _as_administrator():
        return sorted(filter(None, map(_parse, client.acl_users())))


def rules(role: Access, name: str, database: int) -> list[str]:
    common = ["+ping", "+get", "+time", f"+select|{database}", f"%R~{keys.HUB}"]
    if role is Access.AGENT:
        own = f"{name}:*"
        return [
            *common,
            *("+xadd", "+xlen", "+xrevrange", "+hget", "+multi", "+exec"),
            f"~{keys.frames(own)}",
            f"%W~{keys.agent_log(name)}",
            f"%R~{keys.progress('ocr', own)}",  # where a worker asks for a keyframe
            f"%R~{keys.profile('*')}",
        ]
    if role is Access.SUBSCRIBER:
        return [
            *common,
            *("+xread", "+xrevrange", "+hget", "+hset"),
            *(f"%R~{keys.HANDS}", f"%R~{keys.TRIMMED}", *_position_rules(name)),
        ]
    return ["~*", "&*", "+@all", "-@dangerous", "+info"]


def grant(client: Client, role: Access, name: str) -> str:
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


def revoke(client: Client, role: Access, name: str) -> None:
    roles = [other for other, holder in granted(client) if holder == name]
    if role not in roles:
        hint = f": add --role {' or '.join(roles)}" if roles else ""
        raise RailbirdError(f"there are no {role} credentials for {name!r}{hint}")
    client.acl_deluser(user_name(role, name))


def separate_positions(client: Client) -> bool:
    """Take the shared positions from subscribers that 0.1 made. Returns whether there were any."""
    shared, has_changed = f"~{keys.SHARED_POSITIONS}", False
    for name in (name for role, name in granted(client) if role is Access.SUBSCRIBER):
        user = user_name(Access.SUBSCRIBER, name)
        if shared in (patterns := client.acl_getuser(user)["keys"]):
            patterns.remove(shared)
            client.execute_command(
                "ACL SETUSER", user, "resetkeys", *patterns, *_position_rules(name)
            )
            has_changed = True
    return has_changed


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


def _position_rules(name: str) -> list[str]:
    return [f"~{keys.positions(user_name(Access.SUBSCRIBER, name))}", f"%R~{keys.SHARED_POSITIONS}"]


def _parse(user: str) -> tuple[Access, str] | None:
    role, _, name = user.partition("-")
    return (Access(role), name) if name and role in list(Access) else None


@contextmanager
def _as_administrator() -> Iterator[None]:
    try:
        yield
    except redis.exceptions.NoPermissionError as error:
        raise RailbirdError(
            "this Redis user may not manage users: run this on the hub, with the hub's own URL"
        ) from error
