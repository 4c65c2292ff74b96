"""The table of cases. A case's name begins with the method that it is for."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from wide.shapes import CONTENTS, GRAPHS
from wide.trial import Trial

Body = Callable[[Trial], None]

TREE = ["tree"]
TREES = ["tree", *CONTENTS]
# The other chains differ only in the order in which their edges are made. The grid is for paths.
DISTINCT = [name for name in GRAPHS if not name.startswith("chain_") and name != "grid"]
ACYCLIC = [name for name in DISTINCT if GRAPHS[name].acyclic]
EXCLUSIVE = [name for name in DISTINCT if GRAPHS[name].exclusive]
ALL = [*DISTINCT, *CONTENTS]


@dataclass(frozen=True)
class Case:
    name: str
    body: Body
    shapes: Collection[str]
    spoils: bool = False  # it leaves the room other than it found it
    durable: bool = False  # the rest run in memory, where a spoilt room is quickly restored
    everywhere: bool = True  # through each interface, in the shape "tree"; or else only over TCP

    @property
    def method(self) -> str:
        return self.name.split()[0]


class Table(list[Case]):
    def add(self, name: str, shapes: Collection[str] = ("tree",),
            **traits: bool) -> Callable[[Body], Body]:
        def enter(body: Body) -> Body:
            self.append(Case(name, body, shapes, **traits))
            return body
        return enter
