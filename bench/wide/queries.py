"""Every kind of term: counted once, and followed by a subscription while the room changes."""

import math
import random
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial

from wide.cases import ACYCLIC, ALL, DISTINCT, EXCLUSIVE, TREE, TREES, Case, Table
from wide.shapes import ROOT, Json, Shape
from wide.trial import Trial, chunks, expect

CASES = Table()
TICKS = 6


def with_siblings(shape: Shape) -> int:
    degrees = Counter(target for _, target in shape.edges)
    return len(shape.sources({target for target in degrees if degrees[target] > 1}))


def in_triangles(shape: Shape) -> int:
    edges = set(shape.edges)
    by_source: dict[int, list[int]] = {}
    for source, target in shape.edges:
        by_source.setdefault(source, []).append(target)
    return sum(any((source, far) in edges for near in targets for far in by_source.get(near, ()))
               for source, targets in by_source.items())


# Each has the shapes that it is for, and its number of matches.
TERMS: list[tuple[str, Collection[str], Callable[[Shape], int]]] = [
    ("", TREES, lambda shape: shape.size),
    ("Health, !Theme", TREES, lambda shape: shape.size - 1),
    ("Health.hp == 0", TREES, lambda shape: len(shape.marked)),
    ("Theme || Health.hp == 0", TREES, lambda shape: len(shape.marked) + 1),
    ("name() == 'entity 7'", ["names"], lambda shape: 1),
    ("distance(Position, Position($root)) < 10", TREE, lambda shape: 10),
    ("Theme($x), Health.hp < Health($x).hp", TREES, lambda shape: len(shape.marked)),
    ("Health($x).hp == 0, Position.x == Position($x).x", TREE, lambda shape: len(shape.marked)),
    ("Health($x).hp == 0, distance(Position, Position($x)) < 1.5", TREE,
     lambda shape: sum(3 - (entity == shape.size) for entity in shape.marked)),
    ("Position.x > Position($x).x, Position.x < Position($x).x + 2, Health($x).hp == 0", TREE,
     lambda shape: len(shape.marked - {shape.size})),
    ("Health($x).hp == 0, abs(Position.x - Position($x).x) < 2", TREE,
     lambda shape: sum(3 - (entity == shape.size) for entity in shape.marked)),
    ("Position($x), Position.x + Position($x).x == 11", TREE, lambda shape: 10),
    ("distance(Position, Position($x)) < 1 - Health($x).hp", TREE,
     lambda shape: len(shape.marked)),
    ("R(*, $x), Position.x > Position($x).x", TREE, lambda shape: shape.size - 1),
    ("R($p), R($x, $p), Position($x).x == Position.x + 1", ["star_in"],
     lambda shape: shape.size - 2),
    ("R+($x), Position($x).x * 2 == Position.x", ["chain"], lambda shape: shape.size // 2),
    ("R+($x), Position($x).x > Position.x", ["chain", "diamonds"], lambda shape: 0),
    ("R+($x), R+($x, $y), Position($y).x > Position.x", ["chain", "diamonds"], lambda shape: 0),
    ("R+($x), R($y, $x), $y != $this, Position($y).x - Position.x > 0", ["chain"], lambda shape: 0),
    ("R+($x), Position($x).x > Position.x, Position($x).y <= Position.y", ["chain"],
     lambda shape: 0),
    ("R+($x) || ChildOf($x), Position($x).x * 2 == Position.x", ["chain"],
     lambda shape: shape.size // 2),
    ("Position, Position($x), !(Position.x != Position($x).x * 2)", TREE,
     lambda shape: shape.size // 2),
    ("R($x, $root), distance(Position, Position($x)) < 1", ["chain"], lambda shape: 1),
    ("R($x) || ChildOf($x), Health($x).hp == 0", TREE,
     lambda shape: len(shape.sources(shape.marked))),
    ("R", DISTINCT, lambda shape: len(shape.sources())),
    ("?R, !R(*, $this)", DISTINCT, lambda shape: shape.size - len(shape.targets())),
    ("R($root)", DISTINCT, lambda shape: len(shape.sources({ROOT}))),
    ("*($root)", ALL, lambda shape: len(shape.sources({ROOT}))),
    ("*($x), Theme($x)", ALL, lambda shape: len(shape.sources({ROOT}))),
    ("R($last, $this)", DISTINCT, lambda shape: len(shape.targets({shape.size}))),
    ("target(R) == $root", EXCLUSIVE, lambda shape: len(shape.sources({ROOT}))),
    ("R($x), R($x, $this)", DISTINCT, lambda shape: 0),
    ("R($x), R($y, $x), $y != $this", DISTINCT, with_siblings),
    ("R($x), R($x, $y), Health($y).hp == 0", DISTINCT,
     lambda shape: len(shape.sources(shape.sources(shape.marked)))),
    ("R($x), R($x, $y), R($y)", DISTINCT, in_triangles),
    ("R -> (R -> (Theme))", DISTINCT, lambda shape: len(shape.sources(shape.sources({ROOT})))),
    ("!(R($x), Health($x).hp == 0)", DISTINCT,
     lambda shape: shape.size - len(shape.sources(shape.marked))),
    ("R+($root)", DISTINCT, lambda shape: len(shape.below_root)),
    ("!R+($root)", DISTINCT, lambda shape: shape.size - len(shape.below_root)),
    ("R+($this)", DISTINCT, lambda shape: 0 if shape.design.acyclic else shape.size),
    ("R+($x), Health($x).hp == 0", DISTINCT, lambda shape: len(shape.below(shape.marked))),
    ("!(R+($x), Theme($x))", DISTINCT, lambda shape: shape.size - len(shape.below_root)),
    ("!(R+($x), Health($x).hp < 0)", DISTINCT, lambda shape: shape.size),
    ("up(R, Theme)", EXCLUSIVE, lambda shape: len(shape.below_root)),
    ("depth(R) == 1", ACYCLIC, lambda shape: shape.depths.count(1)),
]


def params_of(query: str, shape: Shape) -> Json:
    named = {"root": shape.ref(ROOT), "last": shape.ref(shape.size)}
    args = {name: value for name, value in named.items() if f"${name}" in query}
    return {"query": query} | ({"args": args} if args else {})


def whole(shape: Shape) -> int:
    return shape.size + len(shape.edges)


def count(query: str, matches: Callable[[Shape], int], trial: Trial) -> None:
    params = params_of(query, trial.shape) | {"return": "count"}
    expect(trial.time("query", whole(trial.shape), **params)["count"], matches(trial.shape))


def follow(query: str, trial: Trial) -> None:
    """Times only the ticks, in which a leaf comes, changes and goes. Few rows are mirrored."""
    shape = trial.shape
    params = params_of(f"has({query}), Position.y > 0" if query else "Position.y > 0", shape)
    subscription = trial.time("subscribe", **params)["subscription"]
    trial.discard_costs()
    for parent in trial.sample()[:TICKS]:
        leaf = trial.time("spawn", components={"Position": {"y": 1}, "Health": {}},
                          relations={"R": parent})["entity"]
        trial.time("set", entity=leaf, components={"Health": {"hp": 1}})
        held = trial.interface.held()
        if trial.work < whole(shape) // 100 or shape.size <= 10_000:
            expect(held, trial.ask("query", **params, **{"return": "count"})["count"])
        trial.time("delete", entity=leaf)
    expect(trial.interface.held(), 0)
    trial.interface.calls("unsubscribe", [{"subscription": subscription}])


for terms, shapes, answer in TERMS:
    CASES.append(Case(f"query `{terms}`", partial(count, terms, answer), shapes, everywhere=False))
    CASES.append(Case(f"subscribe ticks of `{terms}`", partial(follow, terms), shapes,
                      everywhere=False))


@CASES.add("query `L($x), R+($x)`", ["chain", "grid"], spoils=True, everywhere=False)
def paths_between(trial: Trial) -> None:
    """Each has an L edge to one at random. A chain is a grid of one row."""
    shape = trial.shape
    stream = random.Random(shape.size)
    pairs = [(entity, stream.randint(1, shape.size)) for entity in range(1, shape.size + 1)]
    trial.ask("relation.define", name="L")
    trial.asks("relate", [{"relation": "L", "edges": some} for some in chunks(pairs)])
    width = math.isqrt(shape.size) if shape.name == "grid" else shape.size
    joined = sum(target < source and (target - 1) % width <= (source - 1) % width
                 for source, target in pairs)
    count("L($x), R+($x)", lambda _: joined, trial)


@CASES.add("query rows", TREES)
def rows(trial: Trial) -> None:
    size = trial.shape.size
    expect(len(trial.time("query", 2 * size, query="Position, ?Label")["rows"]), size)


@CASES.add("query rows of edges", ["star_in", "star_out", "dense"])
def rows_of_edges(trial: Trial) -> None:
    found = trial.time("query", whole(trial.shape), query="R -> (Health)")["rows"]
    expect(sum(len(row["relations"]["R"]) for row in found), len(trial.shape.edges))


@CASES.add("query aggregates", ALL)
def aggregates(trial: Trial) -> None:
    shape = trial.shape
    found = trial.time("query", whole(shape), query="R($x)", select="sum(Position($x).x)")
    expect(found["values"], [[sum(target for _, target in shape.edges)]])


@CASES.add("query in order of value", TREES)
def by_value(trial: Trial) -> None:
    size = trial.shape.size
    order = ["Label.text", "name()", "Health.hp desc"]
    found = trial.time("query", 3 * size, query="", order_by=order, **{"return": "ids"})
    expect(sum(found["entities"]), size * (size + 1) // 2)


@CASES.add("query in order of numbers", TREE)
def by_numbers(trial: Trial) -> None:
    size = trial.shape.size
    order = ["Position.x % 1000 desc", "Position.x"]
    found = trial.time("query", 2 * size, query="", order_by=order, **{"return": "ids"})
    expect(found["entities"], sorted(range(1, size + 1), key=lambda x: (-(x % 1000), x)))


@CASES.add("query in order of depth", ACYCLIC)
def by_depth(trial: Trial) -> None:
    shape = trial.shape
    found = trial.time("query", whole(shape), query="", order_by="depth(R)", **{"return": "ids"})
    expect([shape.depths[entity] for entity in found["entities"]], sorted(shape.depths[1:]))


@CASES.add("query one entity", TREES)
def one_entity(trial: Trial) -> None:
    each = [{"query": "$this == $it, Health, ?R", "args": {"it": it}} for it in trial.sample()]
    expect({len(found["rows"]) for found in trial.times("query", each)}, {1})


@CASES.add("query the first match", TREES)
def first_match(trial: Trial) -> None:
    each = [{"query": "Position, Health", "limit": 1} for _ in trial.sample()]
    expect({len(found["rows"]) for found in trial.times("query", each)}, {1})


@CASES.add("subscribe and change every row", TREES, spoils=True)
def mirror(trial: Trial) -> None:
    size = trial.shape.size
    subscription = trial.time("subscribe", size, query="Health, Health.hp < 100")["subscription"]
    expect(trial.interface.held(), size)
    trial.time("update", 2 * size, query="", set={"Health.hp": "Health.hp + 1"})
    expect(trial.interface.held(), size - len(trial.shape.marked))
    trial.interface.calls("unsubscribe", [{"subscription": subscription}])


@CASES.add("unsubscribe")
def unsubscribe(trial: Trial) -> None:
    subscription = trial.time("subscribe", query="Health.hp == 0")["subscription"]
    trial.discard_costs()
    trial.time("unsubscribe", len(trial.shape.marked), subscription=subscription)


@CASES.add("observe a reset", [*TREE, "chain", "star_in", "star_out", "diamonds"], spoils=True)
def observe(trial: Trial) -> None:
    events = 3 * trial.shape.size + len(trial.shape.edges) + 1
    subscription = trial.time("observe")["subscription"]
    trial.time("room.reset", events)
    expect(trial.interface.held(), events)
    trial.interface.calls("unsubscribe", [{"subscription": subscription}])
