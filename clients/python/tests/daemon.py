"""A test's own daemon: the binary that E2E_DAEMON names, on loopback, in a scratch folder."""

import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import ecsd

PACKAGE = Path(__file__).resolve().parents[1]
PATIENCE = 60


def until(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        if time.monotonic() > deadline:
            raise AssertionError("it did not happen")
        time.sleep(0.002)


class Daemon:
    def __init__(self, data: Path, *flags: str) -> None:
        self.data = data
        self._log = data.with_name("log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [os.environ["E2E_DAEMON"], "--data", data, "--listen", "127.0.0.1:0", *flags],
                stderr=log,
            )
        until(lambda: self._announcement() or self.process.poll() is not None)
        announcement = self._announcement()
        assert announcement, self._log.read_text()
        self.address = announcement[1]
        self.token = (data / "token").read_text().strip()

    def _announcement(self) -> re.Match[str] | None:
        return re.search(r"listening on ([\d.]+:\d+) ", self._log.read_text())

    def stop(self) -> None:
        """Its status is not 0 if a sanitizer objects."""
        self.process.terminate()
        assert self.process.wait(PATIENCE) in (0, -signal.SIGKILL), self._log.read_text()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


class DaemonTest(unittest.TestCase):
    """`world` is an admin in the room "arena", which has the component Position."""

    flags: tuple[str, ...] = ()

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        kept = {name: value for name, value in os.environ.items() if not name.startswith("ECSD_")}
        kept |= {"HOME": str(self.scratch), "XDG_DATA_HOME": str(self.scratch)}
        self.enterContext(mock.patch.dict(os.environ, kept, clear=True))
        self.daemon = self.start(self.scratch / "ecsd")
        self.world = self.connect(room="arena", create=True)
        self.world.call("component.define", name="Position", fields={"x": "f64", "y": "f64"})

    def start(self, data: Path) -> Daemon:
        daemon = Daemon(data, "--threads", "2", *self.flags)
        self.addCleanup(daemon.stop)
        return daemon

    def connect(self, address: str | None = None, **options: Any) -> ecsd.Client:
        return self.enterContext(ecsd.connect(address, **options))

    @contextmanager
    def assertFails(self, kind: ecsd.ErrorKind, pattern: str = "") -> Iterator[None]:
        with self.assertRaises(ecsd.Error) as caught:
            yield
        self.error = caught.exception
        self.assertEqual(self.error.kind, kind, self.error)
        self.assertRegex(str(self.error), pattern or ".")
