"""What users wait for, on the wall clock: late frames, single requests, start-up and waking.

A room ticks at 60 Hz on the daemon's one loop while another room there does something large. A
subscriber on a thread of its own notes when each frame reaches it.
"""

import random
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from harness import BenchmarkError, Settings, expect, take_turns
from links import Tcp, request, result_of
from report import MICROSECONDS, MILLISECONDS, AtMost, Goal, Result, Unit, print_alone
from servers import Ecsd

WORKLOADS = ["jitter", "latency", "waking"]

RATE = 60
EDGES_A_SOURCE = 4
EDGES_A_REQUEST = 50_000
FAN_OUT = 4
REQUESTS = 2000
CALM_SECONDS = 2
FRAMES = Unit("frames", 1)


class Row(NamedTuple):
    work: str
    unit: Unit = MILLISECONDS
    goal: Goal = None


Samples = dict[Row, list[float]]


def relate(server: Ecsd, relation: str, edges: list[tuple[int, int]]) -> None:
    for first in range(0, len(edges), EDGES_A_REQUEST):
        server.call("relate", relation=relation, edges=edges[first:first + EDGES_A_REQUEST])


def fill_large_room(server: Ecsd, size: int, seed: int) -> None:
    """The first tenth of its entities are a tree, and have a tag."""
    server.call("join", room="large", create=True)
    server.define_vector("Position")
    server.call("component.define", name="Leafy")
    server.call("relation.define", name="Likes")
    server.call("spawn", count=size // 10, components={"Position": {}, "Leafy": {}})
    server.call("spawn", count=size - size // 10, components={"Position": {}})
    relate(server, "ChildOf", [(n, (n - 2) // FAN_OUT + 1) for n in range(2, size // 10 + 1)])
    stream = random.Random(seed)
    targets = range(size // 10 + 1, size + 1)
    relate(server, "Likes", [(source, target) for source in range(1, size + 1)
                             for target in stream.sample(targets, EDGES_A_SOURCE)])
    server.call("room.snapshot")  # or the one that all this has earned would be timed


@contextmanager
def noting_frames(link: Tcp) -> Iterator[list[int]]:
    def listen() -> None:
        while b'"delta"' in link.receive():
            arrivals.append(time.monotonic_ns())

    arrivals: list[int] = []
    subscription = link.call("subscribe", query="Position")["subscription"]
    listener = threading.Thread(target=listen)
    listener.start()
    time.sleep(3 / RATE)
    try:
        yield arrivals
    finally:
        time.sleep(3 / RATE)
        link.send([request("unsubscribe", subscription=subscription)])
        listener.join()


def disturbances(server: Ecsd, size: int) -> dict[str, Callable[[], object]]:
    def join() -> None:
        server.send(request("subscribe", query="Leafy, Position").decode() + "\n")
        reply = server.stream.readline()  # parsing it would hold up the listener
        expect("the number of first rows", reply.count(b'"entity"'), size // 10)
        server.call("join", room="large")

    def cascade() -> None:
        expect("the cascade", server.call("delete", entity=1)["deleted"], size // 10)

    return {
        "nothing else happens": lambda: time.sleep(CALM_SECONDS),
        f"{size:,} entities and {size * EDGES_A_SOURCE:,} edges are snapshotted":
            lambda: server.call("room.snapshot"),
        f"a subscriber gets {size // 10:,} first rows": join,
        f"a cascade deletes {size // 10:,} entities and their edges": cascade,
    }


def measure_jitter(server: Ecsd, size: int, samples: Samples) -> None:
    server.call("room.create", name="bench", tick_rate=RATE)
    with closing(Tcp(server)) as link:
        link.call("component.define", name="Position", fields={"x": "f64"})
        link.call("spawn", components={"Position": {}})
        link.call("system.define", name="move", query="Position",
                  set={"Position.x": "Position.x + 1"})
        for what, disturb in disturbances(server, size).items():
            dropped = link.call("room.info")["dropped_frames"]
            with noting_frames(link) as arrivals:
                disturb()
            longest = max(later - earlier for earlier, later in pairwise(arrivals))
            samples[Row(f"The latest frame, while {what}")].append(longest - 1e9 / RATE)
            if "snapshot" in what:
                samples[Row("Frames dropped meanwhile", FRAMES, AtMost(0))].append(
                    link.call("room.info")["dropped_frames"] - dropped)


def measure_latency(server: Ecsd, size: int, seed: int, samples: Samples) -> None:
    stream = random.Random(seed)
    for method in "get", "set":
        times = []
        for x in range(REQUESTS):
            extra = {"components": {"Position": {"x": x}}} if method == "set" else {}
            line = request(method, entity=stream.randint(1, size), **extra).decode() + "\n"
            start = time.monotonic_ns()
            server.send(line)
            reply = server.stream.readline()
            times.append(time.monotonic_ns() - start)
            result_of(reply)
        percentiles = quantiles(times, n=100)
        for percent in 50, 99:
            row = Row(f"One `{method}` at a time, p{percent}", MICROSECONDS)
            samples[row].append(percentiles[percent - 1])


class Restarted(Ecsd):
    """A daemon on the data of one that has stopped."""

    def __init__(self, stopped: Ecsd) -> None:
        super().__init__(stopped.program)
        self.data = stopped.directory

    def arguments(self, directory: Path) -> list[str]:
        return super().arguments(self.data)


def measure_waking(stopping: Ecsd, settings: Settings, samples: Samples) -> None:
    entities = stopping.count("")
    stopping.process.send_signal(signal.SIGTERM)
    expect("the daemon's status", stopping.process.wait(), 0)
    server = Restarted(stopping)
    start = time.monotonic_ns()
    with server.running(settings.scratch):
        server.authenticate()
        started = time.monotonic_ns()
        server.call("join", room="large")
        samples[Row("Start-up, to the first answer")].append(started - start)
        samples[Row(f"The `join` that wakes a room of {entities:,} entities")].append(
            time.monotonic_ns() - started)
        expect("the number of entities", server.count(""), entities)


def run(settings: Settings) -> None:
    for size in settings.sizes:
        if size < 100:
            raise BenchmarkError("the tails suite needs 100 entities or more")
        samples: Samples = defaultdict(list)
        for _ in take_turns([size], settings):
            server = Ecsd(settings.build / "server/ecsd")
            server.environment["ECSD_THREADS"] = "1"
            with server.running(settings.scratch):
                server.authenticate()
                fill_large_room(server, size, settings.seed)
                if "latency" in settings.workloads:
                    measure_latency(server, size, settings.seed, samples)
                if "jitter" in settings.workloads:
                    measure_jitter(server, size, samples)
                if "waking" in settings.workloads:
                    measure_waking(server, settings, samples)
        print_alone(f"Waiting, beside a room of {size:,} entities: wall clock",
                    [Result(*row, figures) for row, figures in samples.items()])
