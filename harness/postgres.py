"""A private PostgreSQL on a Unix socket."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psycopg


class Server:
    def __init__(self, programs, folder, address=""):
        """With an address, it also listens there, for logins with a password."""
        self._address = address
        self._programs, self._folder, self._numbers = programs, folder, count()
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if user:
            shutil.chown(folder, user)
        # With a test's home in its environment, it would count among that test's processes.
        env = {name: value for name, value in os.environ.items() if name != "RAILBIRD_HOME"}
        self._options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "env": env}
        initdb = ["-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([programs / "initdb", *initdb], check=True, **self._options)
        with Path(folder, "data/pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet scram-sha-256\n")
        self._process = None

    def start(self):
        """Returns once it answers, whether or not it was running."""
        flags = ["-D", "data", "-k", self._folder, "-h", self._address, "-F"]
        for _ in range(600):
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [self._programs / "postgres", *flags],
                    stderr=subprocess.DEVNULL,
                    **self._options,
                )
            with suppress(psycopg.OperationalError):
                return self.connect().close()
            time.sleep(0.05)
        raise AssertionError("PostgreSQL did not start")

    def stop(self, how):
        self._process.send_signal(how)
        self._process.wait()

    def crash(self):
        self.stop(signal.SIGQUIT)

    def connect(self):
        return psycopg.connect(host=self._folder, user="tester", dbname="postgres", autocommit=True)

    def new_database(self, options=""):
        name = f"test{next(self._numbers)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"postgresql://tester@/{name}?host={self._folder}"

    def new_login(self, password):
        with self.connect() as connection:
            connection.execute(f"CREATE ROLE railbird LOGIN PASSWORD '{password}'")
            connection.execute("CREATE DATABASE railbird OWNER railbird")
        return f"postgresql://railbird:{password}@{self._address}/railbird"


def find_postgres():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).parent


@contextmanager
def running_postgres(programs, parent=None, address=""):
    with tempfile.TemporaryDirectory(dir=parent or "/tmp") as folder:
        server = Server(programs, folder, address)
        try:
            server.start()
            yield server
        finally:
            server.crash()  # which spares a checkpoint of what is about to be deleted
