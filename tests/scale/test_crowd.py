"""As many rooms as ROOMS says, each with a connection of its own."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from rig import Connection, Daemon, Trial, setting, until

ROOMS = setting("ROOMS", 200)
QUIET_SECONDS = setting("QUIET_SECONDS", 0)
ENTITIES = 100
AT_ONCE = 200

Outcome = TypeVar("Outcome")


async def for_each_room(visit: Callable[[int], Awaitable[Outcome]]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for first in range(0, ROOMS, AT_ONCE):
        numbers = range(first, min(first + AT_ONCE, ROOMS))
        outcomes += await asyncio.gather(*(visit(number) for number in numbers))
    return outcomes


def report_memory(what: str, daemon: Daemon) -> None:
    print(f"{what}: {daemon.resident_bytes() / 1e6:.0f} MB resident")


class Crowd(Trial):
    async def populate(self, daemon: Daemon) -> list[Connection]:
        async def fill(number: int) -> Connection:
            member = await Connection.open(daemon, f"room{number}", create=True)
            await member.call("component.define", name="Home", fields={"room": "u32"})
            await member.call("subscribe", query="Home")
            await member.call("spawn", count=ENTITIES, components={"Home": {"room": number}})
            return member

        return await for_each_room(fill)

    async def revisit(self, daemon: Daemon) -> None:
        async def check(number: int) -> Connection:
            member = await Connection.open(daemon, f"room{number}")
            found = await member.call("query", query=f"Home.room == {number}", select=["count()"])
            self.assertEqual(found["values"], [[ENTITIES]])
            return member

        began = time.monotonic()
        members = await for_each_room(check)
        print(f"all joined and read in {time.monotonic() - began:.1f} s")
        await for_each_room(lambda number: members[number].close())

    async def report_idle_cost(self, daemon: Daemon) -> None:
        await asyncio.sleep(QUIET_SECONDS / 2)
        before = daemon.cpu_seconds()
        await asyncio.sleep(QUIET_SECONDS)
        print(f"idle for {QUIET_SECONDS} s: {(daemon.cpu_seconds() - before) * 1e3:.1f} ms of CPU")

    async def test_rooms_sleep_and_are_not_loaded_at_start_up(self) -> None:
        daemon = self.start("--sleep-after", "1")
        print(f"with no rooms it starts in {daemon.start_seconds * 1e3:.0f} ms")
        members = await self.populate(daemon)
        admin = await Connection.open(daemon)
        rooms = (await admin.call("room.list"))["rooms"]
        counts = [(room["connections"], room["entities"]) for room in rooms]
        self.assertEqual(counts, [(1, ENTITIES)] * ROOMS)
        await self.report_idle_cost(daemon)
        report_memory(f"{ROOMS} rooms and connections", daemon)
        await for_each_room(lambda number: members[number].close())

        async def all_sleep() -> bool:
            return all(room.get("asleep") for room in (await admin.call("room.list"))["rooms"])

        await until(all_sleep)
        await self.report_idle_cost(daemon)
        report_memory("all asleep", daemon)
        await admin.close()
        daemon.stop(signal.SIGKILL)

        daemon = self.start()
        print(f"with {ROOMS} rooms it starts in {daemon.start_seconds * 1e3:.0f} ms")
        began = time.monotonic()
        first = await Connection.open(daemon, f"room{ROOMS - 1}")
        print(f"the first join takes {(time.monotonic() - began) * 1e3:.1f} ms")
        await first.call("spawn")
        print(f"and with its first write {(time.monotonic() - began) * 1e3:.1f} ms")
        await first.close()
        await self.revisit(daemon)
        self.assertIn(f"rooms left asleep {ROOMS}", daemon.log)
        self.assertNotIn("loaded in", daemon.log)
        daemon.stop_cleanly()
