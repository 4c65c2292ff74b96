"""Game rooms, on ecsd and on Colyseus: CPU and bytes with real players, and memory when idle.

Each run has a new server, and its players are in a process of their own. They check their mirrors
against the rules; that the ticks, updates and inputs all kept their rate is checked here.
"""

import time
from collections import defaultdict
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from statistics import median

import hosts
import node
from harness import BenchmarkError, Settings, cpu_nanoseconds, take_turns
from hosts import PLAYERS, Host, Scene
from report import BYTES, KILOBYTES, MILLISECONDS, AtMost, Faster, Goal, Result, Unit, print_table

WORKLOADS = ["all_moving", "few_moving", "area_of_interest", "idle_rooms"]

ROOMS = 10
RATE = 20  # of ticks, and of each player's inputs
RATE_TOLERANCE = 0.05
WARM_UP_SECONDS = 5
EMPTY_ROOMS, FULL_ROOMS = 1000, 200  # that are measured while idle

PEER = "colyseus"  # the other sides are ecsd's scripts

Samples = dict[tuple[str, Scene, str], list[float]]  # by side, scene and figure


@dataclass(frozen=True)
class Row:
    workload: str
    work: str
    scene: Scene
    figure: str
    unit: Unit
    goal: Goal
    script: str = "declared"


def rows_for(creatures: int) -> list[Row]:
    moving = Scene(creatures, movers=creatures, tick_rate=RATE)
    few, nearby = replace(moving, movers=creatures // 10), replace(moving, nearby=True)
    return [
        Row("all_moving", "CPU a room-tick, all moving", moving, "cpu", MILLISECONDS, Faster(4)),
        Row("all_moving", "The same, moved by a Lua loop", moving, "cpu", MILLISECONDS, None,
            "looped"),
        Row("few_moving", "CPU a room-tick, 10% moving", few, "cpu", MILLISECONDS, Faster(2)),
        Row("area_of_interest", f"CPU a room-tick, about {creatures // 10:,} in sight", nearby,
            "cpu", MILLISECONDS, Faster(4)),
        Row("all_moving", "Bytes a moved entity", moving, "bytes", BYTES, AtMost(6.8)),
        Row("idle_rooms", "An idle room, empty", Scene(0), "settled", KILOBYTES, Faster(2)),
        Row("idle_rooms", "The same before it sleeps", Scene(0), "memory", KILOBYTES, None),
        Row("idle_rooms", f"An idle room of {creatures:,} entities", Scene(creatures), "settled",
            KILOBYTES, Faster(8)),
        Row("idle_rooms", "The same before it sleeps", Scene(creatures), "memory", KILOBYTES, None),
    ]


def in_room(scene: Scene, number: int, settings: Settings) -> Scene:
    """Each room has creatures of its own."""
    return replace(scene, seed=settings.seed * ROOMS + number)


def book_room(host: Host, scene: Scene) -> dict[str, object]:
    room = host.create_room(scene)
    return {"scene": asdict(scene),
            "tickets": [host.ticket(room, place) for place in range(PLAYERS)]}


def take_reading(host: Host, crowd: node.Dialogue) -> dict[str, float]:
    return {**crowd.ask("tally"), "cpu": cpu_nanoseconds(host.pid), "seconds": time.monotonic()}


def worst_rate(growth: dict[str, float]) -> float:
    """Of a player's frames, updates and inputs a second, the farthest from what it should be."""
    rates = (growth[count] / growth["seconds"] / (ROOMS * PLAYERS)
             for count in ("frames", "updates", "inputs"))
    return max(rates, key=lambda rate: abs(rate - RATE))


def kept_its_rate(side: str, figures: dict[str, float]) -> bool:
    """A server that drops frames, or merges updates for a slow client, does other work."""
    rate = figures.get("rate", RATE)
    is_kept = abs(rate / RATE - 1) <= RATE_TOLERANCE
    if not is_kept and side != PEER:
        raise BenchmarkError(f"`{side}` went at {rate:.1f} Hz and not {RATE}. Is the machine busy?")
    if not is_kept:
        print(f"\nA run of `{side}` is left out, as it went at {rate:.1f} Hz and not {RATE}.")
    return is_kept


def measure_play(side: str, host: Host, scene: Scene, settings: Settings) -> dict[str, float]:
    bookings = [book_room(host, in_room(scene, number, settings)) for number in range(ROOMS)]
    with node.running(host.players) as crowd:
        crowd.ask("enter", url=host.url, bookings=bookings)
        time.sleep(WARM_UP_SECONDS)
        earlier_snapshots = host.snapshots()
        start = take_reading(host, crowd)
        time.sleep(settings.play)
        growth = {name: value - start[name] for name, value in take_reading(host, crowd).items()}
        snapshots = host.snapshots() - earlier_snapshots
        if fault := crowd.ask("check"):
            raise BenchmarkError(f"in a mirror of `{side}`, {fault}")

    return {"cpu": growth["cpu"] / (growth["frames"] / PLAYERS),
            "bytes": growth["bytes"] / growth["updates"] / (scene.movers + PLAYERS),
            "snapshots": snapshots, "rate": worst_rate(growth)}


def measure_idle(host: Host, scene: Scene, settings: Settings) -> dict[str, float]:
    """The first rooms also pay for what all share, such as compiled code, so they are left out."""
    def add_rooms(count: int) -> dict[str, int]:
        for number in range(count):
            host.create_room(in_room(scene, number, settings))
        return host.memory()

    count = FULL_ROOMS if scene.creatures else EMPTY_ROOMS
    bare, before, after = host.memory(), add_rooms(count // 4), add_rooms(count)
    if host.has_sleepers():
        raise BenchmarkError("some rooms fell asleep before the last was made. Is the disk slow?")
    awake = min(after[way] - before[way] for way in after) / count
    if not host.put_rooms_to_sleep():
        return {"memory": awake, "settled": awake}
    # The first rooms sleep too, so here all are counted, and what they share with them.
    asleep = (host.memory()["resident"] - bare["resident"]) / (count // 4 + count)
    return {"memory": awake, "settled": asleep}


def start(side: str, settings: Settings) -> AbstractContextManager[Host]:
    return hosts.colyseus() if side == PEER else hosts.ecsd(side, settings)


def compare(creatures: int, settings: Settings) -> None:
    rows = [row for row in rows_for(creatures) if row.workload in settings.workloads]
    if node_version := node.version():
        node.prepare_client()
    else:
        print("\nRooms with players were not run: their clients need Node and npm on the PATH.")
        rows = [row for row in rows if not row.scene.tick_rate]
    excuse = node.prepare_colyseus()

    # Rows with the same scene share their runs.
    runs = dict.fromkeys((side, row.scene) for row in rows for side in (row.script, PEER)
                         if side != PEER or not excuse)
    samples: Samples = defaultdict(list)
    for side, scene in take_turns(list(runs), settings):
        with start(side, settings) as host:
            figures = (measure_play(side, host, scene, settings) if scene.tick_rate
                       else measure_idle(host, scene, settings))
        if kept_its_rate(side, figures):
            for figure, value in figures.items():
                samples[side, scene, figure].append(value)
    for side, scene in runs:
        if scene.tick_rate and not samples[side, scene, "cpu"]:
            raise BenchmarkError(f"no run of `{side}` kept to {RATE} Hz. Is the machine busy?")

    results = [Result(row.work, row.unit, row.goal, samples[row.script, row.scene, row.figure],
                      samples[PEER, row.scene, row.figure], excuse or f"Node {node_version}")
               for row in rows]
    print_table(f"{ROOMS} rooms of {PLAYERS} players and {creatures:,} entities at {RATE} Hz",
                "ecsd, durable", f"Colyseus {node.colyseus_version()}", results)
    if counts := [f"{median(samples[row.script, row.scene, 'snapshots']):.0f}"
                  for row in rows if row.figure == "cpu"]:
        print(f"\nSnapshots that ecsd stored in the {settings.play} s of each CPU row: "
              f"{', '.join(counts)}.")


def run(settings: Settings) -> None:
    for size in settings.sizes:
        compare(size, settings)
