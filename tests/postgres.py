"""A private PostgreSQL on a Unix socket."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg


class Server:
    def __init__(self, folder):
        self._folder, self._numbers = folder, count()

    def connect(self):
        return psycopg.connect(host=self._folder, user="tester", dbname="postgres", autocommit=True)

    def new_database(self, options=""):
        name = f"test{next(self._numbers)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"postgresql://tester@/{name}?host={self._folder}"


def find_postgres():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).parent


@contextmanager
def running_postgres(programs):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        if user:
            shutil.chown(folder, user)
        # With a test's home in its environment, it would count among that test's processes.
        env = {name: value for name, value in os.environ.items() if name != "RAILBIRD_HOME"}
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "env": env}
        initdb = ["-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([programs / "initdb", *initdb], check=True, **options)
        flags = ["-D", "data", "-k", folder, "-h", "", "-F", "-c", "log_min_messages=panic"]
        with subprocess.Popen(
            [programs / "postgres", *flags], stderr=subprocess.DEVNULL, **options
        ) as process:
            try:
                yield _when_ready(Server(folder), process)
            finally:
                process.send_signal(signal.SIGINT)


def _when_ready(server, process):
    while True:
        try:
            server.connect().close()
            return server
        except psycopg.OperationalError:
            assert process.poll() is None, "PostgreSQL did not start"
            time.sleep(0.05)
