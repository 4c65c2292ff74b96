"""The in-process suite: the workloads of workloads/, on libecs and on the best mode of Flecs."""

from dataclasses import dataclass, replace
from statistics import median

import machine
from harness import Limits, Settings, output_of, take_turns
from race import Library, Race
from report import (BYTES, KILOBYTES, MICROSECONDS, NANOSECONDS, AtMost, Faster, Goal, Result, Unit,
                    cells_of, format_figure, format_median, format_number, print_cells)

WORLD_COUNT = 200


@dataclass(frozen=True)
class Row:
    figure: str  # the name that the workload reports it by
    work: str
    goal: Goal
    unit: Unit = NANOSECONDS
    is_hinted: bool = False  # libecs is told of each 32 edges beforehand


Workloads = dict[str, list[Row]]

ENTITY_WORKLOADS: Workloads = {
    "many_to_many": [
        Row("relate", "Relate, 4 edges a source, N/10 targets", Faster(10)),
        Row("unrelate", "Unrelate", Faster(10)),
        Row("has_pair", "Has pair", Faster(5)),
        Row("has_pair", "Has pair, with hints", None, is_hinted=True),
        Row("list_sources", "List sources, per source", Faster(5)),
        Row("edge_bytes", "Bytes per edge, many-to-many", AtMost(48), BYTES),
    ],
    "delete_targets": [
        Row("delete_targets", "Delete targets, per edge", Faster(10)),
    ],
    "graph_queries": [
        Row("scattered_lists", "List sources, of targets in random order", None),
        Row("scattered_lists", "The same with hints", None, is_hinted=True),
        Row("join_likes_first", "Join `Likes($x), MemberOf($x, team)`, per row", Faster(2)),
        Row("join_member_of_first", "The same, terms swapped", Faster(2)),
        Row("move", "Position += Velocity, entities with edges", Faster(0.9)),
    ],
    "retarget": [
        Row("immediate", "Retarget among N/10 targets", Faster(4)),
        Row("deferred", "The same deferred, 3 times a source", Faster(4)),
        Row("edge_bytes", "Bytes per edge, exclusive", AtMost(48), BYTES),
    ],
    "retarget_few": [
        Row("immediate", "Retarget among 16 targets", Faster(2)),
        Row("deferred", "The same deferred, 3 times a source", Faster(2)),
    ],
    "tree": [
        Row("build", "Build a tree of fan-out 4, per node", Faster(3)),
        Row("reparent", "Reparent", Faster(10)),
        Row("reparent", "Reparent, with hints", None, is_hinted=True),
        Row("cascade_delete", "Cascade delete, per node", Faster(3)),
    ],
    "traverse": [
        Row("steady", "Traverse parents first, per node", Faster(2)),
        Row("first_after_reparenting", "The first traversal after reparenting N/10", None),
        Row("steady_after_reparenting", "Later traversals", None),
    ],
    "components": [
        Row("spawn", "Spawn with two components", Faster(1.2)),
        Row("add_or_remove", "Add or remove a component", Faster(1.2)),
    ],
}

WORLD_WORKLOADS: Workloads = {
    "empty_world": [
        Row("bytes", "Memory", AtMost(16), KILOBYTES),
        Row("create", "Create", AtMost(10), MICROSECONDS),
    ],
}

# By the names that workloads/shapes knows them by.
SHAPES = {
    "chain_downwards": "A chain, built from its root",
    "chain_upwards": "A chain, built from its leaf",
    "chain_shuffled": "A chain, built in random order",
    "star_inwards": "A star of sources",
    "star_outwards": "A star of targets",
    "ladder": "A ladder of diamonds",
    "random_graph": "A random graph, 4 edges a source",
    "power_law": "A power-law graph",
    "dense": "A dense graph",
    "definitions": "N/10 definitions",
    "archetypes": "N/10 archetypes",
    "wide_entity": "One entity of N/10 components, gained and lost one at a time",
    "names": "Names of 200 bytes",
    "texts": "100 texts of N bytes",
    "control": "A control, with no libecs: N cache lines read in random order",
}

WORKLOADS = [*ENTITY_WORKLOADS, *WORLD_WORKLOADS, "shapes"]


def find_libraries(settings: Settings) -> tuple[Library, Library | None]:
    """Ours, and Flecs if it was installed when the build was set up."""
    ours = Library(settings.build / "bench/bench-libecs", Limits(), "tracked")
    peer = Library(settings.build / "bench/bench-flecs",
                   Limits(settings.time_limit, machine.memory_bytes() / 2))
    return ours, peer if peer.program.exists() else None


def untracked(ours: Library) -> Library:
    return replace(ours, only_mode="untracked")


def hinted(ours: Library) -> Library:
    return replace(ours, only_mode="hinted")


def name_of(library: Library) -> str:
    return output_of(library.program, "name").strip()


def cells_for(row: Row, race: Race, ours: Library, peer: Library | None) -> list[str]:
    """The goals are for libecs with its changes tracked. Its figure without that stands beside."""
    _, tracked = race.best(row.figure, hinted(ours) if row.is_hinted else ours)
    _, lone = race.best(row.figure, untracked(ours))
    mode, peers = race.best(row.figure, peer) if peer else ("not installed", [])
    work, figure, *verdict = cells_of(Result(row.work, row.unit, row.goal, tracked, peers, mode))
    ratio = f", {format_number(median(peers) / median(lone))}x" if peers else ""
    beside = "" if row.is_hinted else format_median(lone, row.unit) + ratio
    return [work, figure, beside, *verdict]


def compare(workloads: Workloads, titles: dict[int, str], settings: Settings) -> None:
    """Prints a table for each size, under its title."""
    workloads = {name: rows for name, rows in workloads.items() if name in settings.workloads}
    if not workloads:
        return
    ours, peer = find_libraries(settings)
    races: dict[str, Race] = {}

    for size, title in sorted(titles.items()):
        results = []
        for workload, rows in workloads.items():
            race = Race(workload, [row.figure for row in rows], size, settings.seed)
            with_hints = hinted(ours) if any(row.is_hinted for row in rows) else None
            for library in filter(None, [ours, untracked(ours), with_hints, peer]):
                race.hold_heat(library, smaller=races.get(workload))
            for contender in take_turns(race.qualifiers, settings):
                race.measure(contender)
            results += [cells_for(row, race, ours, peer) for row in rows]
            races[workload] = race

        peer_name = name_of(peer) if peer else "Flecs"
        print_cells(title, ["Work", name_of(ours), "Untracked", f"{peer_name} (mode)", "Ratio",
                            "Goal", "Result"], results)
        cuts = [f"`{workload}` as {contender.mode}, at {limit}"
                for workload, race in races.items() for contender, limit in race.cuts.items()]
        if cuts:
            print(f"\nFlecs was cut short in {'; '.join(cuts)}.")


def time_shape(shape: str, sizes: list[int], settings: Settings) -> dict[int, list[float]]:
    """Gives the samples at each size. A first run, as in a race's heat, only sizes the heap."""
    def run_once(size: int, heap_size: str) -> list[str]:
        program = settings.build / "bench/bench-shapes"
        return output_of(program, shape, size, settings.seed, heap_size).split()

    heap_sizes = {size: run_once(size, "0")[2] for size in sizes}
    samples: dict[int, list[float]] = {size: [] for size in sizes}
    for size in take_turns(sizes, settings):
        samples[size].append(float(run_once(size, heap_sizes[size])[1]))
    return samples


def show_growth(settings: Settings) -> None:
    """Times each shape at every size, and at a tenth of it."""
    tops = sorted(settings.sizes)
    sizes = sorted({*tops, *(size // 10 for size in tops)})
    rows = []
    for shape, description in SHAPES.items():
        samples = time_shape(shape, sizes, settings)
        growths = [10 * median(samples[size]) / median(samples[size // 10]) for size in tops]
        rows.append([description, *(format_figure(samples[size], NANOSECONDS) for size in sizes),
                     *(f"{format_number(growth)}x" for growth in growths)])
    print_cells("Shapes: the time for each of N, and how the whole grows for ten times N",
                ["Shape", *(f"N = {size:,}" for size in sizes),
                 *(f"Growth to {size:,}" for size in tops)], rows)


def run(settings: Settings) -> None:
    titles = {size: f"In process, {size:,} entities" for size in settings.sizes}
    compare(ENTITY_WORKLOADS, titles, settings)
    compare(WORLD_WORKLOADS, {WORLD_COUNT: "An empty world"}, settings)
    if "shapes" in settings.workloads:
        show_growth(settings)
