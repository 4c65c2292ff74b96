"""A copy of a query's rows that is kept up to date."""

from collections.abc import Callable, Iterator, Mapping
from typing import Self

from .commands import Json
from .feeds import Delta, Subscription
from .tables import Rows

# What a change gives for a component or relation that the row no longer has.
_GONE: Json = {"components": None, "relations": []}


class Mirror(Mapping[int, Json]):
    """Rows by handle. It changes only within sync() and advance(), so it is safe to make calls
    while looping over it. A row that changes is replaced, never altered."""

    def __init__(self, deltas: Subscription, ping: Callable[[], object]) -> None:
        self.tick = deltas.rows.tick
        self._rows: dict[int, Json] = {row["entity"]: row for row in deltas.rows}
        self._deltas = deltas
        self._ping = ping
        deltas.rows.clear()

    def advance(self, timeout: float | None = None) -> Delta | None:
        """Waits for the next delta, applies it and gives it. It ends as Feed.get() does."""
        delta = self._deltas.peek(timeout)
        if delta is not None:
            self._apply(delta)  # doing so twice is harmless, so an interrupt loses nothing
            self._deltas.get()
        return delta

    def sync(self) -> None:
        """Catches up with every write that has been answered, on any connection."""
        self._ping()
        while self._deltas.pending:
            self.advance()
        self._deltas.check()

    def rows(self) -> Rows:
        """The rows as they are now."""
        return Rows(self._rows.values(), self.tick)

    def close(self) -> None:
        """Ends the subscription. The rows stay as they are."""
        self._deltas.close()

    def _apply(self, delta: Delta) -> None:
        rows = {} if delta.reset else self._rows
        for entity in delta.leave:
            rows.pop(entity, None)
        for row in delta.enter:
            rows[row["entity"]] = row
        for change in delta.change:
            rows[change["entity"]] = _changed(rows[change["entity"]], change)
        self._rows, self.tick = rows, delta.tick

    def __getitem__(self, entity: int) -> Json:
        return self._rows[entity]

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _changed(row: Json, change: Json) -> Json:
    changed = row | change
    for part, gone in _GONE.items():
        if part in change:
            merged = row.get(part, {}) | change[part]
            changed[part] = {name: value for name, value in merged.items() if value != gone}
    return {key: value for key, value in changed.items() if value != {}}
