"""Rows, and the flat columns that a data frame is made from."""

from collections.abc import Callable, Iterable
from typing import Any

from .commands import Json

Columns = dict[str, list[Any]]

_OWN_COLUMNS = ("entity", "name")


class Rows(list[Json]):
    """A query's rows as the daemon gives them, and the tick that they are of."""

    def __init__(self, rows: Iterable[Json] = (), tick: int = 0) -> None:
        super().__init__(rows)
        self.tick = tick

    def columns(self) -> Columns:
        """A list for each field, such as "Position.x", with None where a row lacks it."""
        table = _Table(len(self))
        table.columns["entity"] = [row["entity"] for row in self]
        for place, row in enumerate(self):
            if "name" in row:
                table.column("name")[place] = row["name"]
            if "components" in row:
                table.put_components(place, row["components"])
            if "relations" in row:
                table.put_relations(place, row["relations"])
            if "up" in row:
                table.put_inherited(place, row["up"])
        return table.columns

    def records(self) -> list[Json]:
        """The same as one flat dict for each row, all with the same keys."""
        columns = self.columns()
        return [dict(zip(columns, values)) for values in zip(*columns.values())]


def _heading(definition: str) -> str:
    """A tag or relation may be called "name" too."""
    return f"{definition}()" if definition in _OWN_COLUMNS else definition


class _Table:
    def __init__(self, length: int) -> None:
        self.columns: Columns = {}
        self._length = length

    def column(self, heading: str, absent: Callable[[], object] | None = None) -> list[Any]:
        if heading not in self.columns:
            self.columns[heading] = (
                [absent() for _ in range(self._length)] if absent else [None] * self._length
            )
        return self.columns[heading]

    def put_fields(self, place: int, owner: str, fields: Json) -> None:
        for field, value in fields.items():
            self.column(f"{owner}.{field}")[place] = value

    def put_components(self, place: int, components: Json) -> None:
        for name, fields in components.items():
            if fields:
                self.put_fields(place, name, fields)
            else:
                self.column(_heading(name), bool)[place] = True

    def put_relations(self, place: int, relations: Json) -> None:
        for name, edges in relations.items():
            for edge in edges:
                self.column(_heading(name), list)[place].append(edge["target"])
                for field, value in edge.get("data", {}).items():
                    self.column(f"{name}.{field}", list)[place].append(value)
            if any("match" in edge for edge in edges):
                self.column(f"{name}->", list)[place] = [edge.get("match") for edge in edges]

    def put_inherited(self, place: int, up: Json) -> None:
        for name, found in up.items():
            self.column(f"up({name})")[place] = found["entity"]
            self.put_fields(place, f"up({name})", found["value"])
