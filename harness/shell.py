"""The installed commands, run as processes."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from workers.config.settings import Settings

BIN = Path(sys.executable).parent


class Shell:
    """Runs the installed commands as a person would, in one RAILBIRD_HOME."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.settings = Settings(folder / "home")
        self.env = os.environ | {"RAILBIRD_HOME": str(self.settings.home)}

    def run(self, *arguments, status=0, **env):
        done = subprocess.run(
            [BIN / "railbird", *map(str, arguments)],
            env=self.env | env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done

    def json(self, *arguments, **options):
        return [json.loads(line) for line in self.run(*arguments, **options).stdout.splitlines()]

    def error(self, *arguments, **env):
        """The one line of a failing command that is not a log event."""
        lines = self.run(*arguments, status=1, **env).stderr.splitlines()
        (message,) = [line for line in lines if not line.startswith("{")]
        return message

    def start(self, *arguments, program="railbird", **env):
        output = self.folder / f"process-{len(self.started)}"
        with (
            output.with_suffix(".out").open("w") as out,
            output.with_suffix(".err").open("w") as err,
        ):
            process = subprocess.Popen(
                [BIN / program, *map(str, arguments)],
                env=self.env | env,
                cwd=self.folder,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        process.out, process.err = (output.with_suffix(s).read_text for s in (".out", ".err"))
        self.started.append(process)
        return process

    def up(self, workers):
        hub = self.start("up", "--workers", workers, "--port", 0)
        until(lambda: "Railbird is up" in hub.err() and hub.err().count("worker ready") == workers)
        return hub

    def processes(self):
        """The ids of live processes that belong to this home. (Redis hides its environment.)"""
        marker, found = f"RAILBIRD_HOME={self.settings.home}\0".encode(), []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (folder / "cwd").readlink().is_relative_to(self.folder) or (
                    marker in (folder / "environ").read_bytes()
                ):
                    found.append(int(folder.name))
        return [pid for pid in found if pid != os.getpid()]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


@contextmanager
def running_shell(folder):
    shell = Shell(folder)
    try:
        yield shell
    finally:
        for process in reversed(shell.started):
            process.send_signal(signal.SIGCONT)
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
