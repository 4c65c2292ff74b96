"""The client as its users see it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from . import dial
from .commands import Command, Json, command
from .errors import Disconnected, Error, Timeout, error_from, results_of
from .feeds import Events, Feed, Message, Subscription
from .mirror import Mirror
from .session import Session, outcome_of, request_of
from .tables import Columns, Rows

Args = Mapping[str, Any]
Expressions = str | Sequence[str]

_PIPELINE_CHUNK = 64 * 1024

SESSION_METHODS = {
    "join": "join()",
    "leave": "leave()",
    "subscribe": "subscribe() or mirror()",
    "observe": "observe()",
    "unsubscribe": "close() on the feed",
}


def _plain(each: Command) -> Command:
    if each.method in SESSION_METHODS:
        raise ValueError(f"the client must know of {each.method}: "
                         f"use {SESSION_METHODS[each.method]}")
    return each


def _given(method: str, **params: Any) -> Command:
    return command(method, **{name: value for name, value in params.items() if value is not None})


class Client:
    """One connection, from connect(). Only one thread may use it, or its feeds, at a time."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def timeout(self) -> float | None:
        """The seconds to wait for each reply, or None for ever."""
        return self._session.timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        self._session.timeout = seconds

    @property
    def closed(self) -> bool:
        return self._session.link.is_closed

    @property
    def room(self) -> str | None:
        return self._session.membership.get("room")

    @property
    def epoch(self) -> int | None:
        """It changes when the room is restored."""
        return self._session.membership.get("epoch")

    @property
    def seat(self) -> int | None:
        """A player's entity."""
        return self._session.membership.get("seat")

    def join(self, room: str, *, create: bool = False) -> Json:
        """Moves to a room, which ends the feeds. If the daemon refuses, it is in none."""
        return self._session.join(room, create)

    def leave(self) -> None:
        self._session.leave()

    def close(self) -> None:
        self._session.close()

    def call(self, method: str, params: Mapping[str, Any] | None = None, /, **named: Any) -> Json:
        """Gives the method's result. Params are written as for command()."""
        return self._session.ask(_plain(command(method, params, **named)))

    def batch(self, commands: Iterable[Command]) -> list[Json]:
        """Applies them in one tick. Each succeeds or fails by itself: see PartlyFailed."""
        requests = [request_of(_plain(each)) for each in commands]
        replies = self._session.exchange(requests) if requests else []
        if not isinstance(replies, list):
            raise error_from(replies["error"])
        return results_of([outcome_of(reply) for reply in replies])

    def transaction(
        self, commands: Iterable[Command], *, require: str | None = None, args: Args | None = None
    ) -> list[Json]:
        """Applies all of them or none, and none unless the query `require` has a match."""
        steps = [each.to_json() for each in commands]
        return list(self._ask("transaction", commands=steps, require=require, args=args)["results"])

    def pipeline(self, commands: Iterable[Command]) -> list[Json]:
        """Sends any number without waiting for each reply, taking them from the iterable as the
        daemon keeps up. Each succeeds or fails by itself: see PartlyFailed."""
        link = self._session.link
        outcomes: list[Json | Error] = []
        count = 0

        def on_reply(reply: Json) -> None:
            outcomes.append(outcome_of(reply))

        def await_progress() -> None:
            answered, unsent = len(outcomes), link.unsent_size
            link.wait(lambda: len(outcomes) > answered or link.unsent_size < unsent, self.timeout)

        def await_rest() -> None:
            while len(outcomes) < count:
                await_progress()

        try:
            for each in commands:
                link.submit(request_of(_plain(each)), on_reply)
                count += 1
                while link.unsent_size > _PIPELINE_CHUNK:
                    await_progress()
        except (Disconnected, Timeout):
            raise
        except Exception:
            await_rest()  # so that all before the bad command are done, and none after
            raise
        await_rest()
        return results_of(outcomes)

    def query(
        self,
        query: str,
        *,
        args: Args | None = None,
        order_by: Expressions | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> Rows:
        result = self._ask(
            "query", query=query, args=args, order_by=order_by, limit=limit, offset=offset
        )
        return Rows(result["rows"], result["tick"])

    def select(
        self,
        query: str,
        select: Expressions | Mapping[str, str],
        *,
        args: Args | None = None,
        order_by: Expressions | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> Columns:
        """A column for each expression, under its text, or under its key in a mapping."""
        if not isinstance(select, Mapping):
            select = {text: text for text in ([select] if isinstance(select, str) else select)}
        values = self._ask(
            "query", query=query, select=list(select.values()), args=args, order_by=order_by,
            limit=limit, offset=offset,
        )["values"]
        return {heading: [each[place] for each in values] for place, heading in enumerate(select)}

    def count(self, query: str, *, args: Args | None = None) -> int:
        return int(self._ask("query", query=query, args=args, return_="count")["count"])

    def subscribe(
        self, query: str | None = None, *, view: str | None = None, args: Args | None = None
    ) -> Subscription:
        """The rows of a query or a view, and then a delta for each tick that alters them."""
        session = self._session
        backlog, result = session.open_feed(_given("subscribe", query=query, view=view, args=args))
        rows = Rows(result["rows"], result["tick"])
        return Subscription(session.link, backlog, partial(session.close_feed, backlog), rows)

    def mirror(
        self, query: str | None = None, *, view: str | None = None, args: Args | None = None
    ) -> Mirror:
        return Mirror(self.subscribe(query, view=view, args=args), partial(self.call, "ping"))

    def observe(self, names: str | Sequence[str] | None = None) -> Feed[Events]:
        """Each tick's changes: all of them, or those of the components and relations named."""
        session = self._session
        listed = [names] if isinstance(names, str) else names
        backlog, _ = session.open_feed(_given("observe", names=listed))
        return Feed(session.link, backlog, Events.read, partial(session.close_feed, backlog))

    def messages(self) -> Feed[Message]:
        """What the room emits from now on."""
        session = self._session
        backlog = session.listen()
        return Feed(session.link, backlog, Message.read, partial(session.close_feed, backlog))

    def _ask(self, method: str, **params: Any) -> Json:
        return self._session.ask(_given(method, **params))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(
    address: str | None = None,
    *,
    data: str | os.PathLike[str] | None = None,
    token: str | None = None,
    room: str | None = None,
    create: bool = False,
    timeout: float | None = 60,
    max_backlog: int = 64 << 20,
) -> Client:
    """Connects over TCP to "HOST:PORT", or else to the Unix socket in the directory `data`.

    What is not given is found as ecsctl finds it: in ECSD_DATA, ECSD_ROOM, and for TCP, ECSD_TOKEN
    or ECSD_TOKEN_FILE. `max_backlog` is the bytes of pushes that each feed keeps unread.
    """
    if address is not None and data is not None:
        raise ValueError("give an address or data, not both")
    if address is None:
        directory = dial.default_data() if data is None else Path(data).expanduser()
        stream = dial.dial_local(directory, timeout)
    else:
        token = dial.default_token() if token is None else token
        stream = dial.dial_tcp(address, timeout)

    client = Client(Session(stream, timeout, max_backlog))
    try:
        if token is not None:
            client.call("auth", token=token)
        room = dial.variable("ECSD_ROOM") if room is None else room
        if room is not None:
            client.join(room, create=create)
    except BaseException:
        client.close()
        raise
    return client
