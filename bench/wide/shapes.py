"""The rooms that the cases run in, each with a model from which the right answers are worked out.

Entities are numbered from 1, the root. Each has a Position and a Health, one in a hundred is
marked by having no hp, and only the root has a Theme. The graph is the relation R.
"""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Json = dict[str, Any]
Edges = list[tuple[int, int]]

ROOT = 1
MARKED_EVERY = 100
PADDING = "long " * 40


def chain(size: int, _: random.Random) -> Edges:
    return [(entity, entity - 1) for entity in range(2, size + 1)]


def shuffled_chain(size: int, stream: random.Random) -> Edges:
    return stream.sample(chain(size, stream), size - 1)


def tree(size: int, _: random.Random) -> Edges:
    return [(entity, (entity + 2) // 4) for entity in range(2, size + 1)]


def diamonds(size: int, _: random.Random) -> Edges:
    """Layers of two, each pointing at both of the layer above, so paths double with each."""
    return [(entity, target) for entity in range(2, size + 1)
            for target in (entity // 2 * 2 - 2, entity // 2 * 2 - 1) if target >= ROOT]


def power_law(size: int, stream: random.Random) -> Edges:
    """Each points at one or two before it, the likelier the more edges they have."""
    edges, ends = [], [ROOT]
    for entity in range(2, size + 1):
        targets = set(stream.choices(ends, k=2))
        edges += [(entity, target) for target in targets]
        ends += [entity, *targets]
    return edges


def dense(size: int, _: random.Random) -> Edges:
    """As many edges as entities, all among the first few."""
    return [(source, target) for source in range(2, math.isqrt(2 * size))
            for target in range(1, source)]


def grid(size: int, stream: random.Random) -> Edges:
    """A square, in which each points at its neighbours to the left and above."""
    width = math.isqrt(size)
    edges = [(entity, entity - 1) for entity in range(2, size + 1) if (entity - 1) % width]
    edges += [(entity, entity - width) for entity in range(width + 1, size + 1)]
    return stream.sample(edges, len(edges))


def ring(size: int, stream: random.Random) -> Edges:
    return [*chain(size, stream), (ROOT, size)]


@dataclass(frozen=True)
class Design:
    edges: Callable[[int, random.Random], Edges]
    exclusive: bool = True
    acyclic: bool = True


GRAPHS = {
    "tree": Design(tree),
    "chain": Design(chain),
    "chain_from_leaf": Design(lambda size, stream: chain(size, stream)[::-1]),
    "chain_shuffled": Design(shuffled_chain),
    "star_in": Design(lambda size, _: [(entity, ROOT) for entity in range(2, size + 1)]),
    "star_out": Design(lambda size, _: [(size, entity) for entity in range(1, size)], False),
    "diamonds": Design(diamonds, False),
    "power_law": Design(power_law, False),
    "dense": Design(dense, False),
    "grid": Design(grid, False),
    "ring": Design(ring, False, False),
}
# These are trees whose entities differ; see Shape.entity().
CONTENTS = ["names", "long_strings", "definitions", "archetypes"]
SHAPES = [*GRAPHS, *CONTENTS]


class Shape:
    def __init__(self, name: str, size: int, seed: int) -> None:
        self.name = name
        self.size = size
        self.design = GRAPHS.get(name, GRAPHS["tree"])
        self.edges = self.design.edges(size, random.Random(seed))
        self.marked = set(range(MARKED_EVERY, size + 1, MARKED_EVERY))
        self.kinds = {"definitions": size // 20, "archetypes": (size // 10).bit_length()}.get(
            name, 0)

    def ref(self, entity: int) -> int | str:
        if self.name == "long_strings":
            return f"{PADDING}{entity}" if entity in self.marked else entity
        return f"entity {entity}" if self.name == "names" else entity

    def entity(self, number: int) -> Json:
        """What is spawned, but for its edges."""
        components: Json = {"Position": {"x": number}, "Health": {"hp": number % MARKED_EVERY}}
        if number == ROOT:
            components["Theme"] = {}
        if self.name == "long_strings" and number in self.marked:
            components["Label"] = {"text": f"{PADDING * 25}{number}"}
        elif self.name == "definitions":
            components[f"C{number % self.kinds}"] = {}
        elif self.name == "archetypes":
            components |= {f"C{bit}": {} for bit in range(self.kinds) if number >> bit & 1}
        name = self.ref(number)
        return {"components": components} | ({"name": name} if name != number else {})

    def relation(self, **policies: str) -> Json:
        return {"name": "R", "exclusive": self.design.exclusive, "acyclic": self.design.acyclic,
                **policies}

    def refs(self, edges: Edges) -> list[Any]:
        if self.name in GRAPHS:
            return edges
        return [(self.ref(source), self.ref(target)) for source, target in edges]

    def sources(self, targets: set[int] | None = None) -> set[int]:
        """Those who point at one of these, or at anything."""
        return {source for source, target in self.edges if targets is None or target in targets}

    def targets(self, sources: set[int] | None = None) -> set[int]:
        return {target for source, target in self.edges if sources is None or source in sources}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for source, target in self.edges:
            found[target].append(source)
        return dict(found)

    def below(self, starts: Iterable[int]) -> set[int]:
        """Those who reach one of these by one edge or more."""
        found: set[int] = set()
        frontier = list(starts)
        while frontier:
            for child in self.children.get(frontier.pop(), ()):
                if child not in found:
                    found.add(child)
                    frontier.append(child)
        return found

    @cached_property
    def below_root(self) -> set[int]:
        return self.below([ROOT])

    @cached_property
    def depths(self) -> list[int]:
        """By entity. In an acyclic shape, every edge points at a lower number."""
        found = [0] * (self.size + 1)
        for source, target in sorted(self.edges):
            found[source] = max(found[source], found[target] + 1)
        return found
