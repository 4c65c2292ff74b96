"""The cases for the methods that need only a world."""

import re
from collections.abc import Callable
from functools import partial

from wide.cases import ACYCLIC, ALL, DISTINCT, EXCLUSIVE, TREE, TREES, Case, Table
from wide.queries import whole
from wide.shapes import CONTENTS, GRAPHS, ROOT, Json, Shape
from wide.trial import SAMPLE, Trial, chunks, expect, total

CASES = Table()
case = CASES.add


def names(prefix: str, count: int) -> list[Json]:
    return [{"name": f"{prefix}{number}"} for number in range(count)]


def redefine(trial: Trial, **policies: str) -> None:
    trial.ask("relation.delete", name="R")
    trial.ask("relation.define", **trial.shape.relation(**policies))


@case("spawn a list", TREES, spoils=True)
def spawn_list(trial: Trial) -> None:
    trial.ask("room.reset")
    spawned = trial.times("spawn", trial.spawns(), 3 * trial.shape.size)
    expect(sum(len(result["entities"]) for result in spawned), trial.shape.size)


@case("spawn and delete one", [*TREES, "chain", "star_in"])
def spawn_one(trial: Trial) -> None:
    each = [{"components": {"Health": {}}, "relations": {"R": it}} for it in trial.sample()]
    leaves = [{"entity": result["entity"]} for result in trial.times("spawn", each)]
    expect(total(trial.times("delete", leaves), "deleted"), SAMPLE)


@case("get", TREES)
def get(trial: Trial) -> None:
    refs = trial.sample()
    rows = trial.times("get", [{"entity": it} for it in refs])
    expect([trial.shape.ref(row["components"]["Position"]["x"]) for row in rows], refs)


@case("get a hub", ["star_out", "definitions"])
def get_hub(trial: Trial) -> None:
    shape = trial.shape
    hub, degree = (2, shape.kinds + 1) if shape.kinds else (shape.size, shape.size - 1)
    expect(sum(map(len, trial.time("get", degree, entity=hub)["relations"].values())), degree)


@case("set and remove", TREES)
def set_and_remove(trial: Trial) -> None:
    refs = trial.sample()
    trial.times("set", [{"entity": it, "components": {"Extra": {}}} for it in refs])
    expect(trial.count("Extra"), SAMPLE)
    trial.times("remove", [{"entity": it, "components": ["Extra"]} for it in refs])
    expect(trial.count("Extra"), 0)


@case("set every component on one entity", ["definitions"], spoils=True)
def set_every_component(trial: Trial) -> None:
    every: Json = {f"C{kind}": {} for kind in range(trial.shape.kinds)}
    trial.time("set", len(every), entity=ROOT, components=every)
    expect(len(trial.ask("get", entity=ROOT)["components"]), len(every) + 3)
    trial.time("remove", len(every), entity=ROOT, components=[*every])


@case("relate a list", [*GRAPHS, *CONTENTS])
def relate_list(trial: Trial) -> None:
    edges = trial.shape.edges
    redefine(trial)
    expect(total(trial.times("relate", trial.edge_lists(edges), len(edges)), "changed"), len(edges))


@case("relate again after unrelate", [*DISTINCT, "names"])
def relate_again(trial: Trial) -> None:
    for source, target in trial.shape.refs(trial.stream.sample(trial.shape.edges, 20)):
        for method in "unrelate", "relate":
            expect(trial.time(method, source=source, relation="R", target=target)["changed"], 1)


@case("unrelate in random order", [*DISTINCT, "names"], spoils=True)
def unrelate(trial: Trial) -> None:
    edges = trial.stream.sample(trial.shape.edges, len(trial.shape.edges))
    removed = trial.times("unrelate", trial.edge_lists(edges), len(edges))
    expect(total(removed, "changed"), len(edges))


@case("delete in random order", ALL, spoils=True)
def delete_shuffled(trial: Trial) -> None:
    shape = trial.shape
    refs = [*map(shape.ref, trial.stream.sample(range(1, shape.size + 1), shape.size))]
    deleted = trial.times("delete", [{"entities": some} for some in chunks(refs)], 2 * whole(shape))
    expect(total(deleted, "deleted"), shape.size)


@case("delete by cascade", DISTINCT, spoils=True)
def cascade(trial: Trial) -> None:
    shape = trial.shape
    redefine(trial, on_delete_target="delete")
    trial.asks("relate", trial.edge_lists(sorted(shape.edges)))
    for dry_run in True, False:
        deleted = trial.time("delete", whole(shape), entity=ROOT, dry_run=dry_run)["deleted"]
        expect(deleted, len(shape.below_root | {ROOT}))


@case("room.reset", TREES, spoils=True)
def reset(trial: Trial) -> None:
    expect(trial.time("room.reset", 2 * whole(trial.shape))["deleted"], trial.shape.size)


@case("update every entity", TREES)
def update(trial: Trial) -> None:
    size = trial.shape.size
    for y in "Position.x", 0:
        expect(trial.time("update", size, query="", set={"Position.y": y})["updated"], size)


@case("update those that pass a comparison", TREES)
def update_some(trial: Trial) -> None:
    shape = trial.shape
    for y in "Position.x", 0:
        updated = trial.time("update", shape.size, query="Health.hp > 0", set={"Position.y": y})
        expect(updated["updated"], shape.size - len(shape.marked))


@case("update from each entity's targets", DISTINCT)
def update_from_targets(trial: Trial) -> None:
    for y in 1, 0:
        updated = trial.time("update", whole(trial.shape), query="R($x)",
                             set={"Position.y": f"min(Position($x).x, {y})"})
        expect(updated["updated"], len(trial.shape.sources()))


@case("update each entity's targets", DISTINCT)
def update_targets(trial: Trial) -> None:
    for y in 1, 0:
        updated = trial.time("update", whole(trial.shape), query="R($x)", set={"Position($x).y": y})
        expect(updated["updated"], len(trial.shape.sources()))


@case("update parents first", EXCLUSIVE)
def update_by_depth(trial: Trial) -> None:
    trial.time("update", whole(trial.shape), query="", order_by="depth(R)",
               set={"Position.y": "coalesce(up(R, Position).y + 1, 0)"})
    expect(trial.count("Position.y == depth(R)"), trial.shape.size)
    trial.ask("update", query="", set={"Position.y": 0})


@case("transaction", ["tree", "names"], spoils=True)
def transaction(trial: Trial) -> None:
    count = trial.shape.size // 50
    commands = [command for number in range(count) for command in (
        {"method": "spawn", "as": f"e{number}"},
        {"method": "relate",
         "params": {"source": f"$e{number}", "relation": "R", "target": trial.shape.ref(ROOT)}})]
    results = trial.time("transaction", 20 * count, commands=commands, require="Theme")["results"]
    expect(len(results), 2 * count)


def define_and_delete(kind: str, params: Json, most: int, trial: Trial) -> None:
    each = names("New", min(most, trial.shape.size // 50))
    trial.times(f"{kind}.define", [name | params for name in each])
    listed = str(trial.ask("schema")[f"{kind}s"])
    expect(len(set(re.findall(r"New\d+", listed))), len(each))
    trial.times(f"{kind}.delete", each)


DEFINITIONS: list[tuple[str, Json, int]] = [
    ("component", {"fields": {"x": "f32"}}, 20_000), ("relation", {"acyclic": True}, 20_000),
    ("view", {"query": "Health"}, 20_000),
    ("system", {"query": "Theme", "set": {"Theme.hue": 1}}, 200)]
CASES += [Case(f"{entry[0]}.define and delete", partial(define_and_delete, *entry),
               ["tree", "definitions"]) for entry in DEFINITIONS]


@case("component.delete that all have", TREES, spoils=True)
def component_delete(trial: Trial) -> None:
    trial.time("component.delete", trial.shape.size, name="Health")
    expect([*trial.ask("get", entity=ROOT)["components"]].count("Health"), 0)


@case("component.define more fields", TREES, spoils=True)
def extend(trial: Trial) -> None:
    trial.time("component.define", trial.shape.size, name="Health", fields={"hp": "i32", "z": "u8"})
    expect(trial.count("Health.z == 0"), trial.shape.size)


@case("relation.delete with its edges", DISTINCT, spoils=True)
def relation_delete(trial: Trial) -> None:
    trial.time("relation.delete", len(trial.shape.edges), name="R")
    expect(trial.count("*(*)"), 0)


@case("schema", ["tree", "definitions"])
def schema(trial: Trial) -> None:
    kinds = trial.shape.kinds
    expect(len(trial.time("schema", 4 * kinds)["components"]), kinds + 5)


@case("context.set", spoils=True)
def context(trial: Trial) -> None:
    values = {f"key {number}": number for number in range(trial.shape.size // 50)}
    trial.times("context.set", [{"values": {key: values[key]}} for key in values])
    expect(trial.time("context.get", len(values))["values"], values)


@case("room.step with a system", [*TREES, "chain"], spoils=True)
def step(trial: Trial) -> None:
    trial.ask("system.define", name="fall", query="", set={"Position.y": "Position.y - 1"})
    trial.time("room.step", 5 * trial.shape.size, frames=5)
    expect(trial.count("Position.y == -5"), trial.shape.size)


@case("room.step with a system by depth", ACYCLIC, spoils=True)
def step_by_depth(trial: Trial) -> None:
    trial.ask("system.define", name="sink", query="", order_by="depth(R)",
              set={"Position.y": "Position.y - 1"})
    trial.time("room.step", 2 * whole(trial.shape), frames=2)
    expect(trial.count("Position.y == -2"), trial.shape.size)


def visit(action: str, answer: Callable[[Shape], int], trial: Trial) -> None:
    shape = trial.shape
    each = [{"action": action, "args": {"from": some[0], "to": some[-1]}}
            for some in chunks(range(1, shape.size + 1))]
    expect(total(trial.times("call", each, 5 * whole(shape)), "value"), answer(shape))


STARS = ["star_in", "star_out"]
# The actions of room.lua, each with its shapes and its sum.
VISITS: list[tuple[str, list[str], Callable[[Shape], int]]] = [
    ("get", TREES, lambda shape: shape.size),
    ("has", STARS, lambda shape: len(shape.sources({ROOT}))),
    ("sources", STARS, lambda shape: len(shape.edges)),
    ("count", [*TREE, *STARS], lambda shape: len(shape.edges)),
    ("first", [*TREE, "chain"], lambda shape: len(shape.targets())),
    ("unrelate", STARS, lambda shape: len(shape.edges)),
    ("delete", [*STARS, "chain"], lambda shape: shape.size),
]
CASES += [Case(f"call room.{action} on each entity", partial(visit, action, answer), shapes,
               spoils=action in ("unrelate", "delete"), everywhere=False)
          for action, shapes, answer in VISITS]


@case("call room.each", TREES, spoils=True)
def each_loop(trial: Trial) -> None:
    expect(trial.time("call", trial.shape.size, action="each")["value"], trial.shape.size)


@case("call pairs and table.sort")
def tables(trial: Trial) -> None:
    size = trial.shape.size // 10
    expect(trial.time("call", 20 * size, action="tables", args={"size": size})["value"], size)
