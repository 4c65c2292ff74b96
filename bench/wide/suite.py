"""Times every method, in each shape that could trouble it and through each interface, and ranks
the cases by their cost against the work that they need.
"""

import sys
import time
from contextlib import ExitStack
from statistics import median

import node
from harness import BenchmarkError, Settings
from report import print_cells
from wide import queries, rooms, writes
from wide.cases import Case
from wide.interfaces import INTERFACES, Refused
from wide.ranking import (LARGEST_IN_FULL, SMALLEST, Cost, Costs, cells_of, headings, worst_first,
                          worst_shape)
from wide.shapes import SHAPES, Shape
from wide.trial import CutShort, NotOffered, Trial

WORKLOADS = ["wide"]
CASES = [*queries.CASES, *writes.CASES, *rooms.CASES]

REPEAT_SECONDS = 0.02  # a case that takes less is run again

Row = tuple[str, str, str]  # case, shape and interface


class Survey:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.costs: dict[Row, Costs] = {}
        self.timed: set[str] = set()
        self.methods: set[str] = set()

    def worst_shape(self, case: Case) -> str | None:
        return worst_shape({shape: costs for (name, shape, interface), costs in self.costs.items()
                            if (name, interface) == (case.name, "tcp")})

    def is_worth_its_time(self, case: Case, shape: str, interface: str) -> bool:
        """In a very large room, unless its shape was asked for by name."""
        if interface != "tcp":
            return not (case.durable or case.spoils)
        return shape == "tree" if case.durable else self.worst_shape(case) in (shape, None)

    def cases_for(self, shape: str, size: int, interface: str, durable: bool) -> list[Case]:
        """Those that spoil the room go last, as each costs a restore."""
        def is_wanted(case: Case) -> bool:
            words = self.settings.cases
            return (shape in case.shapes and case.durable == durable
                    and (interface == "tcp" or (case.everywhere and shape == "tree"))
                    and (not words or any(word in case.name for word in words))
                    and None not in self.costs.get((case.name, shape, interface), {}).values()
                    and (size <= LARGEST_IN_FULL or shape in self.settings.shapes
                         or self.is_worth_its_time(case, shape, interface)))

        return sorted(filter(is_wanted, CASES), key=lambda case: case.spoils)

    def measure(self, case: Case, trial: Trial) -> Cost:
        server, client = [], []
        deadline = time.monotonic() + REPEAT_SECONDS
        for _ in range(1 if case.spoils else self.settings.repetitions):
            trial.begin()
            case.body(trial)
            server.append(trial.nanoseconds)
            client.append(trial.client_nanoseconds)
            if time.monotonic() > deadline:
                break
        self.timed |= trial.timed
        return Cost(server, trial.work, median(client))

    def try_until_cut(self, cases: list[Case], shape: Shape, interface: str) -> None:
        """Takes cases from the list, for as long as one daemon lasts."""
        with ExitStack() as cleanup:
            trial = Trial(shape, interface, cases[0].durable, self.settings, cleanup)
            self.methods = {method["name"] for method in trial.ask("rpc.discover")["methods"]}
            is_spoilt = True
            while cases:
                case = cases.pop(0)
                if not trial.interface.offers(case.method):
                    continue
                row = (case.name, shape.name, interface)
                try:
                    if is_spoilt:
                        trial.build()
                    is_spoilt = case.spoils
                    cost = self.measure(case, trial)
                    self.costs.setdefault(row, {})[shape.size] = cost
                except NotOffered:
                    is_spoilt = True
                except (BenchmarkError, CutShort) as error:
                    if not (isinstance(error, CutShort)
                            or (isinstance(error, Refused) and error.kind == "limit")):
                        raise BenchmarkError(f"{', '.join(row)}, {shape.size:,}: {error}") from None
                    self.costs.setdefault(row, {})[shape.size] = None
                    return

    def try_shape(self, name: str, size: int, interfaces: list[str]) -> None:
        lists = [(interface, cases) for interface in interfaces for durable in (False, True)
                 if (cases := self.cases_for(name, size, interface, durable))]
        if not lists:
            return
        print(f"wide: {name}, {size:,} entities", file=sys.stderr)
        shape = Shape(name, size, self.settings.seed)
        for interface, cases in lists:
            while cases:
                self.try_until_cut(cases, shape, interface)


def usable(interfaces: list[str]) -> list[str]:
    if "typescript" not in interfaces:
        return interfaces
    if node.version():
        node.prepare_client()
        return interfaces
    print("\nThe TypeScript client was not measured: `node` and `npm` are not installed.")
    return [name for name in interfaces if name != "typescript"]


def run(settings: Settings) -> None:
    survey = Survey(settings)
    sizes = sorted(settings.sizes)
    if sizes[0] < SMALLEST:
        raise BenchmarkError(f"the wide suite needs {SMALLEST:,} entities or more")
    interfaces = usable(settings.interfaces or INTERFACES)
    for size in sizes:
        for shape in settings.shapes or SHAPES:
            survey.try_shape(shape, size, interfaces)

    ranked = worst_first(survey.costs)
    figures = headings(sizes)
    if rows := [[case, shape, *cells_of(costs, sizes)]
                for (case, shape, interface), costs in ranked if interface == "tcp"]:
        print_cells("Every method and shape, worst first: server CPU",
                    ["Case", "Shape", *figures], rows)
    if rows := [[case, interface, *cells_of(costs, sizes)]
                for (case, _, interface), costs in ranked if interface != "tcp"]:
        print_cells("The other interfaces, worst first: server CPU + client CPU",
                    ["Case", "Through", *figures], rows)
    is_whole = not (settings.cases or settings.shapes or settings.interfaces)
    if is_whole and (untimed := survey.methods - survey.timed):
        raise BenchmarkError(f"no case times {', '.join(sorted(untimed))}")
