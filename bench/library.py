"""Times every function of ecs.h in the wide suite's shapes, and ranks the cases as that suite does.

The cases are in workloads/library. Each one's name has the functions that it times.
"""

import re
import sys
from array import array
from collections.abc import Collection
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile

from harness import BenchmarkError, Settings, output_of
from report import print_cells
from wide.cases import ACYCLIC, ALL, DISTINCT, EXCLUSIVE, TREES
from wide.ranking import (LARGEST_IN_FULL, SMALLEST, Cost, Costs, cells_of, headings, worst_first,
                          worst_shape)
from wide.shapes import GRAPHS, SHAPES, Shape

WORKLOADS = ["library"]

HEADER = Path(__file__).parent.parent / "ecs/ecs.h"

# Each only reads or writes a member, or a constant.
ACCESSORS = {"ecs_entity_count", "ecs_id_space_last_index", "ecs_last_error", "ecs_status_text",
             "ecs_type_name", "ecs_watch_steps", "ecs_world_context", "ecs_world_id_space",
             "ecs_world_set_context"}

# A case gives its shapes by these names, or by their own.
FAMILIES: dict[str, Collection[str]] = {
    "trees": TREES, "graphs": DISTINCT, "acyclic": ACYCLIC, "exclusive": EXCLUSIVE,
    "orders": [name for name in GRAPHS if name not in DISTINCT], "all": ALL}


def list_cases(program: Path) -> dict[str, set[str]]:
    """Gives the shapes of each."""
    lines = (line.split("\t") for line in output_of(program).splitlines())
    return {case: {shape for name in families.split() for shape in FAMILIES.get(name, [name])}
            for case, families in lines}


def require_every_function(cases: Collection[str]) -> None:
    code = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.DOTALL)
    declared = set(re.findall(r"\b(ecs_\w+)\(", code))
    covered = ACCESSORS | set(re.findall(r"ecs_\w+", " ".join(cases)))
    if untimed := declared - covered:
        raise BenchmarkError(f"no case times {', '.join(sorted(untimed))}")
    if unknown := covered - declared:
        raise BenchmarkError(f"{HEADER.name} does not declare {', '.join(sorted(unknown))}")


def measure(program: Path, cases: list[str], shape: Shape, settings: Settings) -> list[Cost | None]:
    """A case that runs away ends the program, so that is started again for the rest."""
    costs: list[Cost | None] = []
    with NamedTemporaryFile(dir=settings.scratch) as file:
        header = [shape.size, shape.kinds, shape.design.exclusive, shape.design.acyclic,
                  len(shape.edges)]
        array("I", chain(header, chain.from_iterable(shape.edges))).tofile(file)
        file.flush()
        while rest := cases[len(costs):]:
            output = output_of(program, shape.name, file.name, settings.seed, settings.repetitions,
                               *rest)
            for work, *samples in map(str.split, output.splitlines()):
                costs.append(Cost([*map(int, samples)], int(work)) if samples else None)
    return costs


def is_wanted(case: str, shape: str, size: int, so_far: dict[str, Costs],
              settings: Settings) -> bool:
    return ((not settings.cases or any(word in case for word in settings.cases))
            and None not in so_far.get(shape, {}).values()
            and (size <= LARGEST_IN_FULL or shape in settings.shapes
                 or worst_shape(so_far) in (shape, None)))


def run(settings: Settings) -> None:
    sizes = sorted(settings.sizes)
    if sizes[0] < SMALLEST:
        raise BenchmarkError(f"the library suite needs {SMALLEST:,} entities or more")
    program = settings.build / "bench/bench-library"
    cases = list_cases(program)
    require_every_function(cases)

    found: dict[str, dict[str, Costs]] = {case: {} for case in cases}
    for size in sizes:
        for name in settings.shapes or SHAPES:
            wanted = [case for case, shapes in cases.items()
                      if name in shapes and is_wanted(case, name, size, found[case], settings)]
            if wanted:
                print(f"library: {name}, {size:,} entities", file=sys.stderr)
                shape = Shape(name, size, settings.seed)
                for case, cost in zip(wanted, measure(program, wanted, shape, settings)):
                    found[case].setdefault(name, {})[size] = cost

    ranked = worst_first({(case, name): costs for case, by_shape in found.items()
                          for name, costs in by_shape.items()})
    if rows := [[*names, *cells_of(costs, sizes)] for names, costs in ranked]:
        print_cells("Every function and shape, worst first: CPU",
                    ["Case", "Shape", *headings(sizes)], rows)
