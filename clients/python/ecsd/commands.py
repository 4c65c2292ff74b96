"""Requests, as callers write them and as they are sent."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

Json = dict[str, Any]


class Command(NamedTuple):
    """A method and its params. In a transaction, later commands know a spawn as "$label"."""

    method: str
    params: Mapping[str, Any]
    label: str | None = None

    def labelled(self, label: str) -> "Command":
        return self._replace(label=label)

    def to_json(self) -> Json:
        fields: Json = {"method": self.method, "params": self.params}
        if self.label is not None:
            fields["as"] = self.label
        return fields


def command(method: str, params: Mapping[str, Any] | None = None, /, **named: Any) -> Command:
    """A keyword loses a trailing underscore, so that `return_` and `from_` can be written."""
    merged = dict(params) if params else {}
    for name, value in named.items():
        merged[name.removesuffix("_")] = value
    return Command(method, merged)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # the arrays and scalars of NumPy, pandas and `array`
        return value.tolist()
    raise TypeError(f"a value of type {type(value).__name__} cannot be sent as JSON")


_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain)


def encode(message: Json | list[Json]) -> bytes:
    return (_ENCODER.encode(message) + "\n").encode()
