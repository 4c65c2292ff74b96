"""Measures libecs beside Flecs and ecsd beside Valkey and Colyseus, and prints Markdown.

A missed goal is only reported. A wrong checksum or a failed program ends the run with status 1.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import growth
import in_process
import library
import loops
import machine
import reads
import rooms
import scripts
import snapshots
import systems
import tails
import transports
import wire
from harness import BenchmarkError, Settings
from wide import suite as wide
from wide.interfaces import INTERFACES
from wide.shapes import SHAPES

# Each suite, with its numbers of entities.
SUITES = {"in-process": (in_process, [100_000, 1_000_000]), "systems": (systems, [1_000_000]),
          "wire": (wire, [100_000]), "reads": (reads, [10_000]),
          "snapshots": (snapshots, [100_000]), "loops": (loops, [100_000]),
          "transports": (transports, [100_000]), "growth": (growth, [1_000_000]),
          "rooms": (rooms, [1000]), "scripts": (scripts, [1000, 100_000, 1_000_000]),
          "tails": (tails, [1_000_000]),
          "wide": (wide, [1000, 100_000, 1_000_000]),
          "library": (library, [1000, 100_000, 1_000_000])}
WORKLOADS = [name for suite, _ in SUITES.values() for name in suite.WORKLOADS]


def positive(text: str) -> int:
    number = int(text)
    if number < 1:
        raise ValueError(text)
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, required=True, metavar="DIR",
        help="a build directory made with -Dbenchmarks=true")
    add("--suite", choices=SUITES, help="run only this suite")
    add("--workloads", choices=WORKLOADS, nargs="+", default=WORKLOADS, metavar="NAME",
        help="run only these, of: %(choices)s")
    add("--seed", type=positive, default=1, help="of the random input (default: %(default)s)")
    add("--repetitions", type=positive, default=5, metavar="N",
        help="runs behind each figure (default: %(default)s)")
    add("--budget", type=positive, default=4, metavar="SECONDS",
        help="stop repeating a run once it has taken this long in all (default: %(default)s)")
    add("--time-limit", type=positive, default=10, metavar="SECONDS",
        help="cut a run of Flecs short after this long (default: %(default)s)")
    add("--sizes", type=positive, nargs="+", default=[], metavar="N",
        help="numbers of entities (default: each suite's own, which its goals are set for)")
    add("--shapes", choices=SHAPES, nargs="+", default=[], metavar="NAME",
        help="in the wide and library suites, only these, of: %(choices)s")
    add("--cases", nargs="+", default=[], metavar="TEXT",
        help="in the wide and library suites, only the cases with one of these in their name, "
             "such as a method or function")
    add("--interfaces", choices=INTERFACES, nargs="+", default=[], metavar="NAME",
        help="in the wide suite, only through these, of: %(choices)s")
    add("--edges", type=positive, default=300_000, metavar="N",
        help="edges in each pipelined run over the wire (default: %(default)s)")
    add("--play", type=positive, default=10, metavar="SECONDS",
        help="how long players are measured for, after the warm-up (default: %(default)s)")
    add("--scratch", type=Path, default=Path("/var/tmp"), metavar="DIR",
        help="where the servers keep their data, on a real disk (default: %(default)s)")
    return parser.parse_args()


def main() -> None:
    arguments = vars(parse_arguments())
    chosen = arguments.pop("suite")
    settings = Settings(**arguments)

    print(f"{machine.describe()} Seed {settings.seed}.\n")
    print("Each figure is a median, with half the range of its runs and their number.")
    try:
        for name, (suite, sizes) in SUITES.items():
            if chosen in (None, name) and set(suite.WORKLOADS) & set(settings.workloads):
                suite.run(replace(settings, sizes=settings.sizes or sizes))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"The benchmarks failed: {error}")


if __name__ == "__main__":
    main()
