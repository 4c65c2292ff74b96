"""A daemon with one shape in its room, and what a case uses to time and check its calls."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any, TypeVar

from harness import WATCH_SECONDS, BenchmarkError, Settings
from servers import Ecsd
from wide.interfaces import dial
from wide.shapes import GRAPHS, MARKED_EVERY, ROOT, Json, Shape

Item = TypeVar("Item")

# Work is counted in items: an entity, edge, definition or 100 bytes that must be read or written.
ITEMS_PER_REQUEST = 10

# A call has run away once it has taken both of these.
RUNAWAY_NANOSECONDS = 500_000_000
RUNAWAY_NANOSECONDS_PER_ITEM = 30_000

ITEMS_PER_MESSAGE = 20_000
SAMPLE = 500  # the requests of a case that sends one for each entity

# A million rows are just past the defaults.
LIMITS = {"ECSD_MAX_REPLY": "1GB", "ECSD_MAX_SCRIPT_MEMORY": "1GB", "ECSD_MAX_SCRIPT_TIME": "60000"}


class NotOffered(Exception):
    """The interface has no way to call the method."""


class CutShort(Exception):
    """A call ran away, and the daemon was killed."""


def chunks(items: Sequence[Item]) -> list[Sequence[Item]]:
    return [items[at:at + ITEMS_PER_MESSAGE] for at in range(0, len(items), ITEMS_PER_MESSAGE)]


def total(results: list[Json], member: str) -> int:
    return sum(result[member] for result in results)


class Trial:
    def __init__(self, shape: Shape, interface: str, durable: bool, settings: Settings,
                 cleanup: ExitStack) -> None:
        self.shape = shape
        self.settings = settings
        self.server = Ecsd(settings.build / "server/ecsd", Path(__file__).parent)
        self.server.environment |= LIMITS
        cleanup.enter_context(self.server.running(settings.scratch))
        self.server.enter_room(durable=durable, script="room")
        self.server.call("leave")
        self.stagehand = dial("tcp", settings.build, self.server, cleanup)
        self.interface = dial(interface, settings.build, self.server, cleanup)
        self.is_built = False
        self.begin()

    def begin(self) -> None:
        self.stream = random.Random(self.settings.seed)
        self.timed: set[str] = set()
        self.discard_costs()

    def discard_costs(self) -> None:
        self.nanoseconds = self.client_nanoseconds = self.work = 0

    def build(self) -> None:
        """Makes the shape, or brings it back."""
        if self.is_built:
            self.ask("room.restore", snapshot="built")
            return
        shape = self.shape
        fields = {"Position": {"x": "f32", "y": "f32"}, "Health": {"hp": "i32"}, "Extra": {},
                  "Theme": {"hue": "u8"}, "Label": {"text": "string"}}
        fields |= {f"C{kind}": {} for kind in range(shape.kinds)}
        self.asks("component.define", [{"name": name, "fields": fields[name]} for name in fields])
        self.spawn_all()
        self.ask("relation.define", **shape.relation())
        self.asks("relate", self.edge_lists(sorted(shape.edges)))
        if shape.name == "definitions":
            names = [f"L{kind}" for kind in range(shape.kinds)]
            self.asks("relation.define", [{"name": name} for name in names])
            self.asks("relate", [{"source": 2, "relation": name, "target": ROOT} for name in names])
        self.ask("room.snapshot", label="built")
        self.is_built = True

    def spawn_all(self) -> None:
        """Where the entities are alike, the daemon is quicker at numbering them."""
        if self.shape.name not in GRAPHS:
            self.asks("spawn", self.spawns())
            return
        self.ask("spawn", **self.shape.entity(ROOT))
        self.ask("spawn", count=self.shape.size - 1, **self.shape.entity(ROOT + 1))
        self.ask("update", query="",
                 set={"Position.x": "$this", "Health.hp": f"$this % {MARKED_EVERY}"})

    def spawns(self) -> list[Json]:
        return [{"entities": [*map(self.shape.entity, numbers)]}
                for numbers in chunks(range(1, self.shape.size + 1))]

    def edge_lists(self, edges: list[tuple[int, int]]) -> list[Json]:
        return [{"relation": "R", "edges": some} for some in chunks(self.shape.refs(edges))]

    def sample(self) -> list[int | str]:
        """Some entities, never the root."""
        numbers = self.stream.sample(range(2, self.shape.size + 1), SAMPLE)
        return [*map(self.shape.ref, numbers)]

    def asks(self, method: str, each: Sequence[Json]) -> list[Any]:
        """Calls that are not timed."""
        with self.watched(self.settings.time_limit * 10**10):
            return self.stagehand.calls(method, each)

    def ask(self, method: str, /, **params: object) -> Any:
        return self.asks(method, [params])[0]

    def count(self, query: str) -> int:
        return int(self.ask("query", query=query, **{"return": "count"})["count"])

    def times(self, method: str, each: Sequence[Json], items: int = 0) -> list[Any]:
        """Calls that are timed, with the items that they need between them."""
        if not self.interface.offers(method):
            raise NotOffered
        work = items + len(each) * ITEMS_PER_REQUEST + self.interface.items_per_wait
        self.await_rest()
        start, client_start = self.server.cpu_nanoseconds(), self.interface.client_nanoseconds()
        with self.watched(RUNAWAY_NANOSECONDS + work * RUNAWAY_NANOSECONDS_PER_ITEM):
            results = self.interface.calls(method, each)
        self.client_nanoseconds += self.interface.client_nanoseconds() - client_start
        self.nanoseconds += self.server.cpu_nanoseconds() - start
        self.work += work
        self.timed.add(method)
        return results

    def time(self, method: str, items: int = 0, /, **params: object) -> Any:
        return self.times(method, [params], items)[0]

    def await_rest(self) -> None:
        """So that what an earlier call left to another thread is not counted."""
        def is_busy(thread: Path) -> bool:
            with suppress(OSError):
                return (thread / "stat").read_text().rpartition(") ")[2][0] in "RD"
            return False

        while any(map(is_busy, Path(f"/proc/{self.server.process.pid}/task").iterdir())):
            time.sleep(0.001)

    @contextmanager
    def watched(self, nanoseconds: int) -> Iterator[None]:
        def watch() -> None:
            while not done.wait(WATCH_SECONDS) and not killed.is_set():
                if self.server.cpu_nanoseconds() > deadline:
                    killed.set()
                    self.server.process.kill()

        deadline = self.server.cpu_nanoseconds() + nanoseconds
        done, killed = Event(), Event()
        watchdog = Thread(target=watch)
        watchdog.start()
        try:
            yield
        except (BenchmarkError, OSError, ValueError):
            if not killed.is_set():
                raise
        finally:
            done.set()
            watchdog.join()
        if killed.is_set():
            raise CutShort


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise BenchmarkError(f"the answer was {found!r:.200}, and not {wanted!r:.200}")
