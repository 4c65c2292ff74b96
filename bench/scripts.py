"""What a room's logic costs in the daemon: Lua's loops, operations and memory, and a C module.

Times are the server's CPU in durable rooms, so they include the tick and what it stores.
"""

import json
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import systems
from harness import BenchmarkError, Settings, expect, resident_bytes, take_turns
from report import BYTES, KILOBYTES, NANOSECONDS, AtMost, Result, Within, print_alone, print_table
from servers import Ecsd
from systems import DT, LUA, WARM_UP_FRAMES

WORKLOADS = ["lua_loops", "lua_garbage", "lua_operations", "scripted_room", "module"]


LOOP_VISITS = 2_000_000  # entities times frames
SPEEDS = {"drift": "1", "litter": "1", "integrate": "Velocity.{axis}"}
LOOPS = {"drift": "`p.x = p.x + k; p.y = p.y + k`", "integrate": "`Position += Velocity * dt`"}

GARBAGE_BATCH = 1000
BALLAST_BYTES = 8_000_000
GARBAGE_FRAMES = 9

SMALLEST_FOR_MODULE = 100_000  # below this, its figure is the cost of a tick
MODULE_VISITS = 300_000_000
AS_FAST = Within(1.1)  # runs of the very same program differ by about this much

OPERATED = 50_000
CALLS_IN_FLIGHT = 100
OPERATIONS = {
    "spawn": "`room.spawn` with two components",
    "relate": "`room.relate`",
    "delete": "`room.delete`, with three components and an edge",
    "get": "`room.get`, and reading a field",
    "set": "`room.set`",
    "query": "`room.find` with an arg, giving 4 entities",
    "hook": "An `on_set` hook, beyond its `room.set`",
    "call": f"An action's `call` over TCP, {CALLS_IN_FLIGHT} in flight",
}

IDLE_ROOMS = 1000
IDLE_BATCH = 50  # the next rooms reuse what these free, which the process may not hand back
IDLE_SECONDS = 2.1  # by when a room has found that it is idle
IDLE_AFTER = {0: "An idle room with a 100-line game, as created", 60: "The same after 60 frames"}

Figures = dict[str, float]


@contextmanager
def daemon(settings: Settings, scripts: Path = LUA) -> Iterator[Ecsd]:
    server = Ecsd(settings.build / "server/ecsd", scripts)
    with server.running(settings.scratch):
        yield server


def time_frames(server: Ecsd, size: int, frames: int, speed: str, seed: int) -> float:
    """Gives the nanoseconds for each entity and frame."""
    systems.spawn_movers(server, size, seed)
    server.call("room.snapshot")  # or the one that the spawning has earned would be timed
    server.step(WARM_UP_FRAMES, DT)
    spent = server.step(frames, DT)
    systems.verify(server, size, (WARM_UP_FRAMES + frames) * DT, speed)
    return spent / size / frames


def measure_loop(loop: str, size: int, settings: Settings) -> Figures:
    with daemon(settings) as server:
        server.enter_room(script="loops", context={"loop": loop})
        frames = math.ceil(LOOP_VISITS / size)
        return {f"{loop} {size}": time_frames(server, size, frames, SPEEDS[loop], settings.seed)}


def heap_growth_in_a_frame(server: Ecsd) -> float:
    """The median passes over a frame in which the collector finishes a cycle after all."""
    sizes = []
    for _ in range(GARBAGE_FRAMES + 1):
        server.step(1, DT)
        sizes.append(server.call("room.info")["script_memory"])
    return float(median(after - before for before, after in zip(sizes, sizes[1:])))


def measure_garbage(settings: Settings) -> Figures:
    """Of one batch of entities more, so that what a frame makes whatever its size cancels out."""
    figures = {}
    with daemon(settings) as server:
        for loop in SPEEDS:
            server.enter_room(loop, script="loops", context={"loop": loop})
            server.call("call", action="take_ballast", args={"bytes": BALLAST_BYTES})
            growths = []
            for _ in range(2):
                systems.spawn_movers(server, GARBAGE_BATCH, settings.seed)
                growths.append(heap_growth_in_a_frame(server))
            expect(f"`{loop}`", server.count("Position.x > 0"), 2 * GARBAGE_BATCH)
            figures[f"garbage {loop}"] = (growths[1] - growths[0]) / GARBAGE_BATCH
    if figures["garbage litter"] <= 0:
        raise BenchmarkError("a loop that makes garbage was not seen to")
    return figures


def time_action(server: Ecsd, action: str) -> float:
    start = server.cpu_nanoseconds()
    checksum = server.call("call", action=action, args={"count": OPERATED})["value"]
    spent = server.cpu_nanoseconds() - start
    expect(f"`{action}`", checksum, OPERATED)
    server.call("room.snapshot")  # or one that is due might fall to the next action
    return spent / OPERATED


def time_calls(server: Ecsd) -> float:
    start = server.cpu_nanoseconds()
    for first in range(1, OPERATED + 1, CALLS_IN_FLIGHT):
        server.send("".join(
            json.dumps({"id": entity, "method": "call",
                        "params": {"action": "nudge", "args": {"entity": entity, "dy": 1}}}) + "\n"
            for entity in range(first, first + CALLS_IN_FLIGHT)))
        for _ in range(CALLS_IN_FLIGHT):
            server.receive_line()
    spent = server.cpu_nanoseconds() - start
    expect("`nudge`", server.count("Position.y == 1"), OPERATED)
    return spent / OPERATED


def measure_operations(settings: Settings) -> Figures:
    with daemon(settings) as server:
        server.enter_room(script="operations")
        figures = {action: time_action(server, action)
                   for action in ("spawn", "relate", "get", "query")}
        figures["call"] = time_calls(server)

        server.call("transaction", commands=[
            {"method": "set", "params": {"entity": entity, "components": {"Shield": {}}}}
            for entity in range(1, OPERATED + 1)])
        server.call("room.snapshot")
        figures["set"] = time_action(server, "set")
        figures["hook"] = time_action(server, "set_hooked") - figures["set"]
        expect("the hook", server.call("call", action="heard")["value"], OPERATED)
        expect("`set`", server.count("Health.hp == 50"), OPERATED)

        figures["delete"] = time_action(server, "delete")
    return figures


def measure_idle_room(frames: int, settings: Settings) -> Figures:
    def add_rooms(prefix: str, count: int) -> int:
        for number in range(count):
            server.enter_room(f"{prefix}-{number}", script="skirmish")
            if frames:
                server.step(frames, DT)
            expect("skirmish.lua", server.call("room.info")["script_failures"], [])
            if frames and (number + 1) % IDLE_BATCH == 0:
                time.sleep(IDLE_SECONDS)
        return resident_bytes(server.process.pid)

    with daemon(settings) as server:
        before = add_rooms("first", IDLE_ROOMS // 10)  # these also pay for what all rooms share
        return {f"idle {frames}": (add_rooms("room", IDLE_ROOMS) - before) / IDLE_ROOMS}


def measure_module(size: int, settings: Settings) -> Figures:
    frames = MODULE_VISITS // size
    figures = systems.measure_in_process(settings, size, "spans", frames)
    for name, is_durable in ("durable", True), ("in_memory", False):
        with daemon(settings, settings.build / "bench") as server:
            server.enter_room(script="motion", durable=is_durable)
            figures[name] = time_frames(server, size, frames, SPEEDS["integrate"], settings.seed)
    return {f"{name} {size}": value for name, value in figures.items()}


def lua_results(samples: dict[str, list[float]], sizes: list[int]) -> Iterator[Result]:
    for loop, code in LOOPS.items():
        for size in sizes:
            yield Result(f"{code}, each of {size:,} entities", NANOSECONDS, AtMost(150),
                         samples[f"{loop} {size}"])
    for loop, code in LOOPS.items():
        yield Result(f"Garbage an entity, {code}", BYTES, AtMost(0), samples[f"garbage {loop}"])
    yield Result("The same for a loop that makes a table, as a control", BYTES, None,
                 samples["garbage litter"])
    for operation, work in OPERATIONS.items():
        yield Result(work, NANOSECONDS, None, samples[operation])
    for frames, work in IDLE_AFTER.items():
        yield Result(work, KILOBYTES, AtMost(64), samples[f"idle {frames}"])


def module_results(samples: dict[str, list[float]], size: int) -> Iterator[Result]:
    module, as_frame = samples[f"in_memory {size}"], samples[f"spans_as_frame {size}"]
    yield Result(f"{size:,} entities, a room in memory", NANOSECONDS, AS_FAST, module, as_frame,
                 "in a transaction")
    yield Result("The same, durable", NANOSECONDS, None, samples[f"durable {size}"], as_frame,
                 "in a transaction")
    yield Result("In memory, against a loop with no rollback copy", NANOSECONDS, None, module,
                 samples[f"spans {size}"], "no transaction")


def run(settings: Settings) -> None:
    sizes = settings.sizes
    module_sizes = [size for size in sizes if size >= SMALLEST_FOR_MODULE]
    measures: dict[str, list[Callable[[Settings], Figures]]] = {
        "lua_loops": [partial(measure_loop, loop, size) for loop in LOOPS for size in sizes],
        "lua_garbage": [measure_garbage],
        "lua_operations": [measure_operations],
        "scripted_room": [partial(measure_idle_room, frames) for frames in IDLE_AFTER],
        "module": [partial(measure_module, size) for size in module_sizes],
    }
    chosen = [measure for workload in WORKLOADS if workload in settings.workloads
              for measure in measures[workload]]
    samples: dict[str, list[float]] = defaultdict(list)
    for measure in take_turns(chosen, settings):
        for figure, value in measure(settings).items():
            samples[figure].append(value)

    if results := [result for result in lua_results(samples, sizes) if result.ours]:
        print_alone("Lua in a durable room: server CPU and memory", results)
    if "module" in settings.workloads and module_sizes:
        print_table("Position += Velocity * dt over spans, per entity and frame", "A C module",
                    "libecs alone",
                    [result for size in module_sizes for result in module_results(samples, size)])
