"""A declared system, Position += Velocity * dt: in process beside a plain loop, and in ecsd."""

import random
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import BenchmarkError, Settings, output_of, take_turns
from report import NANOSECONDS, Result, Within, print_table
from servers import Ecsd

WORKLOADS = ["system", "system_in_daemon", "system_with_spawns"]

LUA = Path(__file__).resolve().parent / "lua"

WARM_UP_FRAMES = 2
TIMED_FRAMES = 60
AWAITED_FRAMES = 10
DT = 1 / 64  # a power of two, so that the results are exact
GROUPS = 10
MOST_SPEED = 20


def measure_in_process(settings: Settings, entities: int, forms: str = "systems",
                       frames: int = TIMED_FRAMES) -> dict[str, float]:
    output = output_of(settings.build / "bench/bench-system", forms, entities, frames)
    return {figure: float(value) for figure, value, _ in map(str.split, output.splitlines())}


def spawn_movers(server: Ecsd, entities: int, seed: int) -> None:
    """In groups of about one size. The velocities are whole, so that the results are exact."""
    draw = partial(random.Random(seed).randint, 1, MOST_SPEED)
    for group in range(min(GROUPS, entities)):
        server.call("spawn", count=len(range(group, entities, GROUPS)),
                    components={"Position": {}, "Velocity": {"x": draw(), "y": draw()}})


def populate(server: Ecsd, entities: int, seed: int, **room_options: str) -> None:
    server.enter_room(**room_options)
    server.define_vector("Position")
    server.define_vector("Velocity")
    spawn_movers(server, entities, seed)
    server.call("system.define", name="move", query="Position, Velocity",
                set={f"Position.{axis}": f"Position.{axis} + Velocity.{axis} * dt"
                     for axis in "xy"})


def verify(server: Ecsd, entities: int, duration: float, speed: str = "Velocity.{axis}") -> None:
    arrived = server.count(", ".join(f"Position.{axis} == {speed.format(axis=axis)} * {duration}"
                                     for axis in "xy"))
    if arrived != entities:
        raise BenchmarkError(f"ecsd moved {arrived} entities to their places, not {entities}")


def measure_in_daemon(settings: Settings, entities: int) -> dict[str, float]:
    server = Ecsd(settings.build / "server/ecsd")
    with server.running(settings.scratch):
        populate(server, entities, settings.seed)
        server.step(WARM_UP_FRAMES, DT)
        spent = server.step(TIMED_FRAMES, DT)
        awaited = sum(server.step(1, DT) for _ in range(AWAITED_FRAMES))
        verify(server, entities, (WARM_UP_FRAMES + TIMED_FRAMES + AWAITED_FRAMES) * DT)
    return {"daemon": spent / entities / TIMED_FRAMES,
            "awaited": awaited / entities / AWAITED_FRAMES}


def measure_with_spawns(settings: Settings, entities: int) -> dict[str, float]:
    server = Ecsd(settings.build / "server/ecsd", LUA)
    with server.running(settings.scratch):
        populate(server, entities, settings.seed, script="sparks")
        server.step(WARM_UP_FRAMES, DT)
        spent = server.step(TIMED_FRAMES, DT)
        verify(server, entities, (WARM_UP_FRAMES + TIMED_FRAMES) * DT)
        if server.count("Spark") != 1:
            raise BenchmarkError("sparks.lua did not leave one spark")
    return {"spawning": spent / entities / TIMED_FRAMES}


def compare(entities: int, settings: Settings) -> None:
    measures: dict[str, Callable[[Settings, int], dict[str, float]]] = {
        "system": measure_in_process, "system_in_daemon": measure_in_daemon,
        "system_with_spawns": measure_with_spawns}
    samples: dict[str, list[float]] = defaultdict(list)
    for workload in take_turns([name for name in measures if name in settings.workloads], settings):
        for figure, value in measures[workload](settings, entities).items():
            samples[figure].append(value)

    results = [
        Result("In process, in a transaction", NANOSECONDS, Within(3), samples["declared"],
               samples["plain_loop"], "the same columns"),
        Result("The same within `clamp()`", NANOSECONDS, None, samples["clamped"],
               samples["plain_loop"], "no clamp"),
        Result("The same as two systems, whose comparisons each pass half", NANOSECONDS, None,
               samples["compared"], samples["plain_loop"], "no comparison"),
        Result("The same with `dt` read from each entity's parent", NANOSECONDS, None,
               samples["by_parent"], samples["plain_loop"], "no parent"),
        Result(f"Server CPU, `room.step` of {TIMED_FRAMES} frames, durable", NANOSECONDS, None,
               samples["daemon"], [], ""),
        Result("The same with a spawn and a deletion in each frame", NANOSECONDS, None,
               samples["spawning"], [], ""),
        Result("A frame at a time, so that each is journalled", NANOSECONDS, None,
               samples["awaited"], [], ""),
    ]
    print_table(f"Position += Velocity * dt, {entities:,} entities, per entity and frame",
                "A declared system", "A plain C loop", [row for row in results if row.ours])


def run(settings: Settings) -> None:
    for size in settings.sizes:
        compare(size, settings)
