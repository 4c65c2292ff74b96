"""The ways to reach the daemon, behind one face. Each is the admin, and in the room "bench"."""

import json
import resource
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

import node
from harness import BenchmarkError, cpu_nanoseconds
from links import Http, Link, Tcp, WebSocket, request
from servers import LOOPBACK, Ecsd
from wide.shapes import Json

FEEDS = {"subscribe", "observe", "unsubscribe"}
SESSION = {"auth", "join", "leave"}
TRANSFERS = {"room.export", "room.import", "database.backup", "transfer.read", "transfer.write",
             "transfer.cancel"}


class Refused(BenchmarkError):
    """The daemon answered with an error."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.kind = error["data"]["kind"]


def outcome(reply: Json) -> Any:
    if "error" in reply:
        raise Refused(reply["error"])
    return reply["result"]


class Interface(ABC):
    items_per_wait = 500  # for a reply, which wakes the loop and may sync the disk

    @abstractmethod
    def calls(self, method: str, each: Sequence[Json]) -> list[Any]:
        """Calls a method once for each of these params, without waiting in between if it can."""

    def offers(self, method: str) -> bool:
        return True

    def held(self) -> int:
        """The rows that its latest subscription has now, or the events that it has observed."""
        raise NotImplementedError

    def client_nanoseconds(self) -> int:
        """The CPU so far of a client that is part of the product."""
        return 0


class Transport(Interface):
    def __init__(self, link: Link) -> None:
        self.link = link
        self.count = 0
        link.socket.settimeout(None)  # a runaway is ended by its CPU time

    def offers(self, method: str) -> bool:
        return not isinstance(self.link, Http) or method not in FEEDS | SESSION | TRANSFERS

    def send(self, messages: list[bytes]) -> None:
        with suppress(OSError):  # the reader meets the same fault
            self.link.send(messages)

    def receive(self) -> Json:
        while "id" not in (message := json.loads(self.link.receive())):
            pushed = message["params"]
            if message["method"] == "warning":
                raise Refused(pushed)
            self.count = 0 if pushed.get("reset") else self.count
            self.count += len(pushed.get("enter", ())) - len(pushed.get("leave", ()))
            self.count += len(pushed.get("events", ()))
        return dict(message)

    def calls(self, method: str, each: Sequence[Json]) -> list[Any]:
        # The daemon stops reading while its replies wait, so these must be sent meanwhile.
        sender = Thread(target=self.send, args=[[request(method, **params) for params in each]])
        sender.start()
        replies = [self.receive() for _ in each]
        sender.join()
        results = [outcome(reply) for reply in replies]
        if method in ("subscribe", "observe"):
            self.count = len(results[-1].get("rows", ()))
        return results

    def held(self) -> int:
        self.calls("ping", [{}])
        return self.count


class Lua(Transport):
    """Has an action of room.lua make the calls."""

    METHODS = {"spawn", "set", "remove", "relate", "unrelate", "delete", "update", "transaction",
               "get", "query", "schema", "context.set", "context.get", "emit",
               *(f"{kind}.{verb}" for kind in ("component", "relation", "system", "view")
                 for verb in ("define", "delete"))}
    MOST_BYTES = 4_000_000

    def offers(self, method: str) -> bool:
        return method in self.METHODS

    def calls(self, method: str, each: Sequence[Json]) -> list[Any]:
        step = max(1, self.MOST_BYTES // len(json.dumps(each[0])) // 2)
        actions = [{"action": "commands", "args": {"method": method, "each": each[at:at + step]}}
                   for at in range(0, len(each), step)]
        return [result for reply in super().calls("call", actions) for result in reply["value"]]


class Ecsctl(Interface):
    """Each batch of calls is one `ecsctl run`."""

    items_per_wait = 20_000  # to start a process

    def __init__(self, program: Path, server: Ecsd) -> None:
        self.command = [str(program), f"--data={server.directory}", "--room=bench", "run", "-"]
        self.environment = server.environment

    def offers(self, method: str) -> bool:
        return method not in FEEDS | SESSION | TRANSFERS

    def calls(self, method: str, each: Sequence[Json]) -> list[Any]:
        lines = (" ".join([method, *(f"--{name} {json.dumps(value)}"
                                     for name, value in params.items())]) for params in each)
        ended = subprocess.run(self.command, input="\n".join(lines), text=True,
                               capture_output=True, env=self.environment)
        if ended.returncode != 0:
            raise BenchmarkError(f"ecsctl failed: {ended.stderr[:500]}")
        return [json.loads(line) for line in ended.stdout.splitlines()]

    def client_nanoseconds(self) -> int:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return int((usage.ru_utime + usage.ru_stime) * 1e9)


class Python(Interface):
    def __init__(self, server: Ecsd, cleanup: ExitStack) -> None:
        sys.path.append(str(node.ROOT / "clients/python"))
        self.package = import_module("ecsd")
        self.client = cleanup.enter_context(self.package.connect(
            f"{LOOPBACK}:{server.port}", token=server.token, room="bench", timeout=None,
            max_backlog=1 << 30))
        self.feed: Any = None

    def call(self, method: str, params: Json) -> Any:
        if method in ("subscribe", "observe"):
            self.feed = getattr(self.client, method.replace("subscribe", "mirror"))(**params)
            return {"subscription": 0}
        return self.feed.close() if method == "unsubscribe" else getattr(self.client, method)(
            **params)

    def calls(self, method: str, each: Sequence[Json]) -> list[Any]:
        try:
            if method in FEEDS | {"join", "leave"}:
                return [self.call(method, params) for params in each]
            return list(self.client.pipeline(self.package.command(method, p) for p in each))
        except self.package.Error as error:
            raise BenchmarkError(f"the Python client failed: {error}") from None

    def held(self) -> int:
        if isinstance(self.feed, self.package.Mirror):
            self.feed.sync()
            return len(self.feed)
        self.client.call("ping")
        return sum(len(self.feed.get().events) for _ in range(self.feed.pending))

    def client_nanoseconds(self) -> int:
        return time.thread_time_ns()


class TypeScript(Interface):
    def __init__(self, server: Ecsd, cleanup: ExitStack) -> None:
        self.program = cleanup.enter_context(node.running(Path(__file__).parent / "client.mjs"))
        self.program.ask("connect", url=f"ws://{LOOPBACK}:{server.port}", token=server.token)

    def offers(self, method: str) -> bool:
        return method != "auth"

    def calls(self, method: str, each: Sequence[Json]) -> list[Any]:
        return list(self.program.ask("calls", method=method, each=each))

    def held(self) -> int:
        return int(self.program.ask("held"))

    def client_nanoseconds(self) -> int:
        """With what it takes to pass the params and results through a pipe."""
        return cpu_nanoseconds(self.program.process.pid)


def dial(name: str, build: Path, server: Ecsd, cleanup: ExitStack) -> Interface:
    def link(kind: Callable[[Ecsd], Link]) -> Link:
        opened = kind(server)
        cleanup.enter_context(closing(opened))
        return opened

    makers: dict[str, Callable[[], Interface]] = {
        "tcp": lambda: Transport(link(Tcp)),
        "websocket": lambda: Transport(link(WebSocket)),
        "http": lambda: Transport(link(Http)),
        "lua": lambda: Lua(link(Tcp)),
        "ecsctl": lambda: Ecsctl(build / "clients/ecsctl/ecsctl", server),
        "python": lambda: Python(server, cleanup),
        "typescript": lambda: TypeScript(server, cleanup),
    }
    return makers[name]()


INTERFACES = ["tcp", "websocket", "http", "lua", "ecsctl", "python", "typescript"]
