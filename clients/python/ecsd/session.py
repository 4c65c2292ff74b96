"""What a connection has at the daemon: its room and its feeds. Both are kept by the handlers of
replies, so they stay true even when the caller has given up waiting."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .commands import Command, Json
from .errors import Disconnected, Error, Timeout, error_from
from .feeds import Backlog
from .link import Link

_LOG = logging.getLogger("ecsd")


def request_of(command: Command) -> Json:
    """Replies are matched by their order, so one id serves for all."""
    return {"id": 0, **command.to_json()}


def outcome_of(reply: Json) -> Json | Error:
    return error_from(reply["error"]) if "error" in reply else reply["result"]


def _ignore(_: object) -> None:
    pass


class Session:
    def __init__(self, stream: socket.socket, timeout: float | None, max_backlog: int) -> None:
        self.link = Link(stream, self._notified)
        self.timeout = timeout
        self.membership: Json = {}
        self._max_backlog = max_backlog
        self._numbered: dict[int, Backlog] = {}
        self._listeners: set[Backlog] = set()

    def exchange(self, message: Json | list[Json], note: Callable[[Any], None] = _ignore) -> Any:
        """Gives the reply, which `note` sees first, and before anything that follows it."""
        replies: list[Any] = []

        def on_reply(reply: Any) -> None:
            note(reply)
            replies.append(reply)

        self.link.submit(message, on_reply)
        self.link.wait(lambda: replies, self.timeout)
        return replies[0]

    def ask(self, command: Command, note: Callable[[Json], None] = _ignore) -> Json:
        outcome = outcome_of(self.exchange(request_of(command), note))
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    def join(self, room: str, create: bool) -> Json:
        def note(reply: Json) -> None:
            self._forget_room(None)  # after a failed join it is in none
            if "result" in reply:
                self.membership = {**reply["result"], "room": room}

        return self.ask(Command("join", {"room": room, "create": create}), note)

    def leave(self) -> None:
        self.ask(Command("leave", {}), lambda _: self._forget_room(None))

    def close(self) -> None:
        self._forget_room(None)
        self.link.close("the client has been closed")

    def open_feed(self, command: Command) -> tuple[Backlog, Json]:
        backlog = Backlog()

        def note(reply: Json) -> None:
            if "result" in reply:
                self._numbered[reply["result"]["subscription"]] = backlog

        try:
            return backlog, self.ask(command, note)
        except BaseException:
            backlog.end(None)  # if it opens after all, its first push cancels it
            raise

    def listen(self) -> Backlog:
        backlog = Backlog()
        self._listeners.add(backlog)
        return backlog

    def close_feed(self, backlog: Backlog) -> None:
        backlog.end(None)
        self._listeners.discard(backlog)
        for number in [number for number, each in self._numbered.items() if each is backlog]:
            del self._numbered[number]
            with suppress(Disconnected, Timeout):  # it has ended, or will before the next call
                self.exchange(_unsubscribe(number))

    def _forget_room(self, cause: Error | None) -> None:
        self.membership = {}
        for backlog in [*self._numbered.values(), *self._listeners]:
            backlog.end(cause)
        self._numbered.clear()
        self._listeners.clear()

    def _notified(self, method: str, params: Json, size: int) -> None:
        if method in ("delta", "events"):
            self._pushed(method, params, size)
        elif method == "message":
            self._listeners = {each for each in self._listeners if self._keep(each, params, size)}
        elif method == "restored":
            self.membership = {**params, "room": self.membership.get("room")}
        elif method == "warning":
            self._warned(error_from(params), params["data"])

    def _pushed(self, method: str, params: Json, size: int) -> None:
        number = params["subscription"]
        backlog = self._numbered.get(number)
        if backlog is None:
            return
        if method == "delta" and params.get("reset"):
            backlog.clear()
        if not self._keep(backlog, params, size):
            del self._numbered[number]
            self.link.submit_in_handler(_unsubscribe(number), _ignore)

    def _keep(self, backlog: Backlog, push: Json, size: int) -> bool:
        if backlog.size > self._max_backlog:
            cause = Error(f"unread pushes are past the limit of {self._max_backlog} bytes "
                          "(max_backlog)")
            cause.kind = "limit"
            backlog.end(cause)
        if not backlog.has_ended:
            backlog.add(push, size)
        return not backlog.has_ended

    def _warned(self, warning: Error, data: Json) -> None:
        if data.get("subscription") in self._numbered:
            self._numbered.pop(data["subscription"]).end(warning)
            return
        _LOG.warning("%s: %s", warning.kind, warning)
        if "deleted_room" in data:
            self._forget_room(warning)


def _unsubscribe(number: int) -> Json:
    return request_of(Command("unsubscribe", {"subscription": number}))
