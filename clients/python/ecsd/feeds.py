"""What the daemon pushes, kept in order until it is asked for."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from .commands import Json
from .errors import Error
from .link import Link
from .tables import Rows

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Delta:
    """What one tick did to a query's rows. With `reset`, `enter` replaces them all."""

    tick: int
    frame: int
    enter: list[Json]
    change: list[Json]
    leave: list[int]
    reset: bool

    @classmethod
    def read(cls, push: Json) -> "Delta":
        enter, change, leave = (push.get(key, []) for key in ("enter", "change", "leave"))
        return cls(push["tick"], push["frame"], enter, change, leave, push.get("reset", False))


@dataclass(frozen=True, slots=True)
class Events:
    """One tick's net change. With `reset` there is none: the room has been restored."""

    tick: int
    events: list[Json]
    reset: bool

    @classmethod
    def read(cls, push: Json) -> "Events":
        return cls(push["tick"], push["events"], push.get("reset", False))


@dataclass(frozen=True, slots=True)
class Message:
    """Something that `emit` or a script has sent to the room."""

    tick: int
    name: str
    data: object

    @classmethod
    def read(cls, push: Json) -> "Message":
        return cls(push["tick"], push["name"], push.get("data"))


class Backlog:
    """The session's side of a feed: the pushes that are unread, and how it ended."""

    def __init__(self) -> None:
        self.pushes: deque[tuple[Json, int]] = deque()
        self.size = 0
        self.has_ended = False
        self.cause: Error | None = None

    def add(self, push: Json, size: int) -> None:
        self.pushes.append((push, size))
        self.size += size

    def drop_first(self) -> None:
        self.size -= self.pushes.popleft()[1]

    def clear(self) -> None:
        self.pushes.clear()
        self.size = 0

    def end(self, cause: Error | None) -> None:
        if not self.has_ended:
            self.cause, self.has_ended = cause, True


class Feed(Generic[Item]):
    """An iterator of pushes, which waits for each. It stops if its own side ends it, and raises
    the reason, after all that came before, if anything else does."""

    def __init__(
        self, link: Link, backlog: Backlog, read: Callable[[Json], Item], cancel: Callable[[], None]
    ) -> None:
        self._link = link
        self._backlog = backlog
        self._read = read
        self._cancel = cancel

    @property
    def pending(self) -> int:
        """How many have been received and not yet taken."""
        return len(self._backlog.pushes)

    def check(self) -> None:
        """Raises the reason, if the daemon or its limit on unread pushes has ended it."""
        if self._backlog.cause:
            raise self._backlog.cause

    def peek(self, timeout: float | None = None) -> Item | None:
        """As get(), but leaves it to be taken."""
        backlog = self._backlog
        self._link.wait(lambda: backlog.pushes or backlog.has_ended, timeout)
        if backlog.pushes:
            return self._read(backlog.pushes[0][0])
        self.check()
        return None

    def get(self, timeout: float | None = None) -> Item | None:
        """The next, or None once its own side has ended it. Raises Timeout if none comes."""
        item = self.peek(timeout)
        if item is not None:
            self._backlog.drop_first()
        return item

    def close(self) -> None:
        """Ends it, and drops what is unread."""
        self._backlog.clear()
        self._cancel()

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        item = self.get()
        if item is None:
            raise StopIteration
        return item

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Subscription(Feed[Delta]):
    """The deltas that follow `rows`, which are the query's at the start."""

    def __init__(
        self, link: Link, backlog: Backlog, cancel: Callable[[], None], rows: Rows
    ) -> None:
        super().__init__(link, backlog, Delta.read, cancel)
        self.rows = rows
