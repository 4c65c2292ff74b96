"""Readies the Node programs in arena/, and talks to one while it runs."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import BenchmarkError, output_of

ROOT = Path(__file__).resolve().parent.parent
ARENA = ROOT / "bench/arena"
COLYSEUS = ARENA / "colyseus"

LEAST_FOR_COLYSEUS = 22


def npm(package: Path, *words: str) -> bool:
    return subprocess.run(["npm", *words], cwd=package, stdout=sys.stderr).returncode == 0


def install(package: Path) -> bool:
    """Installs what the lock file lists, unless that has been done since it last changed."""
    installed = package / "node_modules/.package-lock.json"
    wanted = package / "package-lock.json"
    if installed.exists() and installed.stat().st_mtime >= wanted.stat().st_mtime:
        return True
    return npm(package, "ci", "--ignore-scripts", "--no-audit", "--no-fund")


def version() -> str | None:
    if not (shutil.which("node") and shutil.which("npm")):
        return None
    return output_of("node", "--version").strip().removeprefix("v")


def prepare_client() -> None:
    if not (install(ROOT) and npm(ROOT, "run", "--silent", "--workspace", "ecsd-client", "build")):
        raise BenchmarkError("the TypeScript client could not be built")


def prepare_colyseus() -> str | None:
    """Gives the reason if it cannot run."""
    found = version()
    if not found or int(found.split(".")[0]) < LEAST_FOR_COLYSEUS:
        return f"not run: needs Node {LEAST_FOR_COLYSEUS} or later"
    return None if install(COLYSEUS) else "not run: npm could not install it"


def colyseus_version() -> str:
    lock = json.loads((COLYSEUS / "package-lock.json").read_text())
    return str(lock["packages"]["node_modules/@colyseus/core"]["version"])


class Dialogue:
    """A running program that obeys commands; see arena/dialogue.mjs."""

    def __init__(self, script: Path, process: "subprocess.Popen[str]") -> None:
        self.script = script
        self.process = process

    def ask(self, command: str, **params: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"command": command, "params": params}), file=self.process.stdin,
              flush=True)
        if not (line := self.process.stdout.readline()):
            raise BenchmarkError(f"{self.script} failed at `{command}`")
        return json.loads(line)


@contextmanager
def running(script: Path, *flags: str) -> Iterator[Dialogue]:
    """Its complaints go straight to the terminal."""
    with subprocess.Popen(["node", *flags, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True, env={**os.environ, "NODE_ENV": "production"}) as process:
        try:
            yield Dialogue(script, process)
        finally:
            process.kill()
