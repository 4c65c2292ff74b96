"""What the suites share: their settings, running a program, and taking turns to repeat runs."""

import ctypes
import math
import os
import signal
import subprocess
import time
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

WATCH_SECONDS = 0.1

Contender = TypeVar("Contender", bound=Hashable)


class BenchmarkError(Exception):
    """A run went wrong, so its figures cannot be trusted."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise BenchmarkError(f"{what} is {found!r:.200}, not {wanted!r:.200}")


@dataclass(frozen=True)
class Settings:
    """The command line's options; see run.py."""

    build: Path
    workloads: list[str]
    seed: int
    repetitions: int
    budget: int
    time_limit: int
    sizes: list[int]
    shapes: list[str]
    cases: list[str]
    interfaces: list[str]
    edges: int
    play: int
    scratch: Path


@dataclass(frozen=True)
class Limits:
    seconds: float = math.inf
    memory: float = math.inf  # resident bytes


def resident_bytes(pid: int) -> int:
    pages = Path(f"/proc/{pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE")


def cpu_nanoseconds(pid: int) -> int:
    """Counts all of a process's threads, in the kernel too."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise BenchmarkError(f"process {pid} has gone")
    return time.clock_gettime_ns(clock.value)


def run_within(limits: Limits, *command: object,
               environment: Mapping[str, str] = os.environ) -> tuple[str, str | None]:
    """Gives a program's output, and the limit that it was cut short at, if any.

    Its complaints go straight to the terminal.
    """
    words = [str(word) for word in command]
    deadline = time.monotonic() + limits.seconds
    broken_limit = None
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=environment) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=WATCH_SECONDS)
                break
            except subprocess.TimeoutExpired:
                if time.monotonic() > deadline:
                    broken_limit = f"{limits.seconds:.0f} s"
                elif resident_bytes(process.pid) > limits.memory:
                    broken_limit = f"{limits.memory / 2**30:.0f} GiB"
                if broken_limit:
                    process.kill()

    if process.returncode == -signal.SIGKILL and broken_limit:
        return output, broken_limit
    if process.returncode != 0:
        raise BenchmarkError(f"`{' '.join(words)}` ended with status {process.returncode}")
    return output, None


def output_of(*command: object, environment: Mapping[str, str] = os.environ) -> str:
    return run_within(Limits(), *command, environment=environment)[0]


def take_turns(contenders: Sequence[Contender], settings: Settings) -> Iterator[Contender]:
    """Yields each contender once for each repetition, until its turns have used up the budget.

    Alternating between them spreads any drift in the machine's speed over all alike.
    """
    seconds = dict.fromkeys(contenders, 0.0)
    for _ in range(settings.repetitions):
        for contender in contenders:
            if seconds[contender] < settings.budget:
                start = time.monotonic()
                yield contender
                seconds[contender] += time.monotonic() - start
