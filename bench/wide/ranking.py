"""What a case cost at each size, and how that is ranked and shown."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from report import NANOSECONDS, format_number, format_time

Key = TypeVar("Key")

SMALLEST = 1000
LARGEST_IN_FULL = 100_000  # above this, a case runs only in its worst shape
MOST_GROWTH = 20  # for each 10x; a cache that is outgrown accounts for up to about this


@dataclass(frozen=True)
class Cost:
    """The CPU of one run of a case, in nanoseconds."""

    samples: list[int]
    work: int
    client: float = 0

    @property
    def per_item(self) -> float:
        return (median(self.samples) + self.client) / self.work


Costs = dict[int, Cost | None]  # by size; None where it was cut short or met a limit


def growths(costs: Costs) -> Iterator[float]:
    """From each size to the next, as for ten times the entities."""
    sizes = sorted(costs)
    for small, large in zip(sizes, sizes[1:]):
        before, after = costs[small], costs[large]
        if before and after:
            ratio = after.per_item * after.work / (before.per_item * before.work)
            yield ratio ** (1 / math.log10(large / small))


def badness(costs: Costs) -> tuple[float, float]:
    last = costs[max(costs)]
    return (0, last.per_item) if last else (1 / max(costs), 0)


def cells_of(costs: Costs, sizes: list[int]) -> list[str]:
    def figure(size: int) -> str:
        if not (cost := costs.get(size)):
            return "**cut short**" if size in costs else ""
        client = f" + {format_time([cost.client])}" if cost.client else ""
        return format_time(cost.samples) + client

    growth = (f"**{times:.0f}x**" if times > MOST_GROWTH else f"{times:.2g}x"
              for times in growths(costs))
    last = costs[max(costs)]
    return [*map(figure, sizes), ", ".join(growth),
            f"{format_number(last.per_item)} {NANOSECONDS.name}" if last else ""]


def worst_first(table: Mapping[Key, Costs]) -> list[tuple[Key, Costs]]:
    return sorted(table.items(), key=lambda entry: badness(entry[1]), reverse=True)


def worst_shape(by_shape: Mapping[str, Costs]) -> str | None:
    """Judged by the sizes at which all were run."""
    ranked = worst_first({shape: {size: costs[size] for size in costs if size <= LARGEST_IN_FULL}
                          for shape, costs in by_shape.items() if min(costs) <= LARGEST_IN_FULL})
    return ranked[0][0] if ranked else None


def headings(sizes: list[int]) -> list[str]:
    """Of the cells that cells_of() gives."""
    return [*(f"{size:,}" for size in sizes), "Growth a 10x", "An item"]
