"""An agent runs beside the poker client, which may be on Windows or a small machine."""

import ast
import re
import subprocess
import sys

import pytest

from harness.samples import PACKAGES, ROOT
from tests.release.releases import RELEASES
from workers.config.settings import Settings
from workers.redis.private import private_redis

OF_THE_HUB = {"rq", "sqlalchemy", "alembic", "fastapi", "uvicorn"}
UNIX_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}
UNIX_NAMES = {
    *("os.fork", "os.getuid", "os.geteuid", "os.killpg", "os.nice", "os.setsid", "os.uname"),
    *("signal.SIGALRM", "signal.SIGHUP", "signal.SIGKILL", "signal.alarm", "socket.AF_UNIX"),
}


def unix_only(source):
    """What the source takes from Unix without having asked for the platform."""

    class Unguarded(ast.NodeTransformer):
        def visit_If(self, node):
            is_guard = "sys.platform" in ast.unparse(node.test)
            return ast.Pass() if is_guard else self.generic_visit(node)

    tree = Unguarded().visit(ast.parse(source))
    names = {ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {prefix + alias.name for alias in node.names}
    modules = {name.partition(".")[0] for name in imported}
    return (modules & UNIX_MODULES) | ((names | imported) & UNIX_NAMES)


@pytest.mark.server
def test_capture_imports_nothing_of_the_hub_and_nothing_that_only_unix_has():
    line = [sys.executable, "-X", "importtime", "-m", "railbird", "capture", "--speed", "100"]
    line += ["--video", RELEASES[0] / "recording.mkv"]
    with private_redis(Settings.load()):
        done = subprocess.run(line, capture_output=True, text=True, check=True, timeout=120)
    imported = set(re.findall(r"^import time:.*\| +([\w.]+)$", done.stderr, re.MULTILINE))
    assert "workers.agent" in imported
    assert imported & OF_THE_HUB == set()
    ours = [ROOT / name.replace(".", "/") for name in imported if name.split(".")[0] in PACKAGES]
    found = {}
    for path in (p / "__init__.py" if p.is_dir() else p.with_suffix(".py") for p in ours):
        if names := unix_only(path.read_text("utf-8")):
            found[path] = names
    assert found == {}
