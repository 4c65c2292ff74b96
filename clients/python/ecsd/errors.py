"""Every failure of the daemon or the connection is an Error, whose `kind` says which."""

from collections.abc import Sequence
from typing import Literal

from .commands import Json

DaemonErrorKind = Literal[
    "parse_error",
    "invalid_request",
    "unknown_method",
    "invalid_params",
    "unauthorized",
    "forbidden",
    "no_room",
    "not_found",
    "conflict",
    "cycle",
    "invalid_value",
    "bad_query",
    "limit",
    "storage",
    "script",
]
ErrorKind = DaemonErrorKind | Literal["timeout", "disconnected"]

# Messages quote names that users chose, and tracebacks go to terminals.
_CONTROL_ESCAPES = {code: f"\\x{code:02x}" for code in [*range(0x20), *range(0x7F, 0xA0)]}


class Error(Exception):
    kind: ErrorKind
    code: int | None = None
    """JSON-RPC's, if the daemon gave the error."""
    offset: int | None = None
    """With "bad_query", the byte of the query at which it is wrong."""
    index: int | None = None
    """The position of a transaction's failing command."""


class Timeout(Error, TimeoutError):
    """The wait is over, but what was asked for may still be done."""

    kind: ErrorKind = "timeout"


class Disconnected(Error, ConnectionError):
    """There is no connection. A write that was not answered may or may not have been applied."""

    kind: ErrorKind = "disconnected"


class PartlyFailed(Error):
    """Some commands of a batch or pipeline failed, and the rest stand. `kind` is the first's."""

    outcomes: list[Json | Error]
    failures: dict[int, Error]


def error_from(wire: Json) -> Error:
    error = Error(wire["message"].translate(_CONTROL_ESCAPES))
    data = wire["data"]
    error.kind, error.code = data["kind"], wire["code"]
    error.offset, error.index = data.get("offset"), data.get("index")
    return error


def results_of(outcomes: Sequence[Json | Error]) -> list[Json]:
    """Raises PartlyFailed unless they are all results."""
    failures = {place: each for place, each in enumerate(outcomes) if isinstance(each, Error)}
    if not failures:
        return [each for each in outcomes if not isinstance(each, Error)]
    place, first = next(iter(failures.items()))
    error = PartlyFailed(
        f"{len(failures)} of {len(outcomes)} commands failed, the first at {place}: {first}"
    )
    error.kind, error.code = first.kind, first.code
    error.outcomes, error.failures = list(outcomes), failures
    raise error
