"""ecsd and Colyseus behind one face, each hosting the arena of arena/rules.mjs."""

import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

import node
from harness import BenchmarkError, Settings, resident_bytes
from servers import LOOPBACK, Ecsd, free_port

PLAYERS = 8  # in a room
SLEEP_AFTER_SECONDS = 8  # in place of the default minute, only to shorten the wait
TRIM_SECONDS = 5


@dataclass(frozen=True)
class Scene:
    """See arena/rules.mjs."""

    creatures: int
    movers: int = 0
    tick_rate: int = 0
    nearby: bool = False
    seed: int = 1


class Host(ABC):
    def __init__(self, pid: int, port: int, players: Path) -> None:
        self.pid = pid
        self.url = f"ws://{LOOPBACK}:{port}"
        self.players = players  # the program that plays in its rooms

    @abstractmethod
    def create_room(self, scene: Scene) -> str:
        """Gives the room's id."""

    @abstractmethod
    def ticket(self, room: str, place: int) -> str:
        """What that player needs to get in."""

    def memory(self) -> dict[str, int]:
        """Bytes, by each way of counting them."""
        return {"resident": resident_bytes(self.pid)}

    def has_sleepers(self) -> bool:
        return False

    def put_rooms_to_sleep(self) -> bool:
        """Waits until idle rooms have left memory, and says whether they ever do."""
        return False

    def snapshots(self) -> int:
        """How many it has stored so far."""
        return 0


class EcsdHost(Host):
    def __init__(self, server: Ecsd, script: str) -> None:
        super().__init__(server.process.pid, server.port, node.ARENA / "players.mjs")
        self.server = server
        self.script = script
        self.numbers = count()

    def create_room(self, scene: Scene) -> str:
        name = f"arena-{next(self.numbers)}"
        self.server.call("room.create", name=name, script=self.script, tick_rate=scene.tick_rate,
                         context=asdict(scene))
        return name

    def ticket(self, room: str, place: int) -> str:
        reply = self.server.call("token.create", role="player", room=room, subject=str(place))
        return str(reply["token"])

    def has_sleepers(self) -> bool:
        return any(room.get("asleep") for room in self.server.call("room.list")["rooms"])

    def put_rooms_to_sleep(self) -> bool:
        time.sleep(SLEEP_AFTER_SECONDS + TRIM_SECONDS)
        if not all(room.get("asleep") for room in self.server.call("room.list")["rooms"]):
            raise BenchmarkError("an idle room stayed awake")
        return True

    def snapshots(self) -> int:
        """No method lists the automatic ones, but each room numbers its own from 1."""
        address = f"{(self.server.directory / 'ecsd.db').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            newest = database.execute("SELECT max(id) FROM snapshots GROUP BY stream").fetchall()
        return sum(number for number, in newest)


class ColyseusHost(Host):
    def __init__(self, server: node.Dialogue, port: int) -> None:
        super().__init__(server.process.pid, port, node.COLYSEUS / "players.mjs")
        self.server = server

    def create_room(self, scene: Scene) -> str:
        return str(self.server.ask("create", **asdict(scene)))

    def ticket(self, room: str, place: int) -> str:
        return room

    def memory(self) -> dict[str, int]:
        return {"live heap": self.server.ask("collect"), **super().memory()}


@contextmanager
def ecsd(script: str, settings: Settings) -> Iterator[Host]:
    server = Ecsd(settings.build / "server/ecsd", node.ARENA)
    server.environment["ECSD_SLEEP_AFTER"] = str(SLEEP_AFTER_SECONDS)
    with server.running(settings.scratch):
        server.authenticate()
        yield EcsdHost(server, script)


@contextmanager
def colyseus() -> Iterator[Host]:
    port = free_port()
    with node.running(node.COLYSEUS / "server.mjs", "--expose-gc") as server:
        server.ask("listen", host=LOOPBACK, port=port)
        yield ColyseusHost(server, port)
