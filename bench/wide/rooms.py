"""The cases for the methods about connections, rooms and their past."""

import base64
from functools import partial

from wide.cases import Case, Table
from wide.queries import whole
from wide.shapes import ROOT, Json
from wide.trial import Trial, expect

CASES = Table()
STORED = ["tree", "chain", "star_out", "long_strings", "definitions", "archetypes"]
REPEATS = 20

# Calls whose cost must not depend on the room, with a member of each one's result.
CONSTANT: list[tuple[str, Json, str | None]] = [
    ("ping", {}, None), ("rpc.discover", {}, "methods"), ("room.list", {}, "rooms"),
    ("token.create", {"role": "reader", "room": "bench"}, "token"), ("room.info", {}, "entities"),
    ("join", {"room": "bench"}, "epoch"), ("emit", {"name": "beep"}, None),
    ("call", {"action": "nothing"}, "value"), ("room.configure", {"max_seats": 9}, "tick"),
    ("room.pause", {}, "tick"), ("room.resume", {}, "tick"), ("room.reload", {}, "tick"),
    ("room.step", {}, "frame"), ("room.snapshots", {}, "snapshots"), ("transfer.cancel", {}, None),
]
ITEMS = {"rpc.discover": 500, "room.reload": 1000}


def constant(method: str, params: Json, member: str | None, trial: Trial) -> None:
    results = trial.times(method, [params] * REPEATS, ITEMS.get(method, 0) * REPEATS)
    expect(sum(member is None or member in result for result in results), REPEATS)


CASES += [Case(entry[0], partial(constant, *entry), ["tree", "definitions"]) for entry in CONSTANT]


@CASES.add("auth")
def auth(trial: Trial) -> None:
    constant("auth", {"token": trial.server.token}, "role", trial)


@CASES.add("leave")
def leave(trial: Trial) -> None:
    trial.time("leave")
    trial.time("join", room="bench")


@CASES.add("room.create and delete")
def create(trial: Trial) -> None:
    names = [{"name": f"room {number}"} for number in range(trial.shape.size // 500)]
    trial.times("room.create", [name | {"durable": False} for name in names], 100 * len(names))
    expect(len(trial.time("room.list", 10 * len(names))["rooms"]), len(names) + 1)
    trial.times("room.delete", names, 100 * len(names))


@CASES.add("room.match", durable=True)
def match(trial: Trial) -> None:
    each = [{"script": "room", "subject": f"p{number}"} for number in range(REPEATS)]
    rooms = {result["room"] for result in trial.times("room.match", each, 500 * REPEATS)}
    expect(len(rooms), 1)
    trial.asks("room.delete", [{"name": name} for name in rooms - {"bench"}])


@CASES.add("room.info with a digest", STORED)
def digest(trial: Trial) -> None:
    expect("digest" in trial.time("room.info", 2 * whole(trial.shape), digest=True), True)


def stored_size(trial: Trial) -> int:
    return 3 * trial.shape.size + len(trial.shape.edges)


@CASES.add("room.snapshot, restore and delete", STORED, durable=True)
def snapshot(trial: Trial) -> None:
    trial.ask("set", entity=ROOT, components={"Extra": {}})
    trial.time("room.snapshot", stored_size(trial), label="timed")
    trial.ask("remove", entity=ROOT, components=["Extra"])
    trial.time("room.restore", stored_size(trial), snapshot="timed")
    expect(trial.count("Extra"), 1)
    trial.time("snapshot.delete", snapshot="timed")
    trial.ask("remove", entity=ROOT, components=["Extra"])


@CASES.add("room.fork", STORED, durable=True)
def fork(trial: Trial) -> None:
    trial.time("room.fork", 2 * stored_size(trial), name="copy")
    expect(entities_of("copy", trial), trial.shape.size)
    trial.time("room.delete", stored_size(trial), name="copy")


def entities_of(room: str, trial: Trial) -> int:
    return next(int(it["entities"]) for it in trial.ask("room.list")["rooms"] if it["name"] == room)


@CASES.add("room.diff", STORED, durable=True)
def diff(trial: Trial) -> None:
    spawned = trial.ask("spawn")
    counts = trial.time("room.diff", 2 * stored_size(trial), from_snapshot="built")["counts"]
    expect(counts["spawn"], 1)
    trial.ask("delete", entity=spawned["entity"])


@CASES.add("why", durable=True)
def why(trial: Trial) -> None:
    entity = trial.ask("spawn")["entity"]
    trial.ask("delete", entity=entity)
    expect(trial.time("why", entity=entity)["deleted"]["method"], "delete")
    expect("oldest_tick" in trial.time("room.history"), True)


@CASES.add("why of an earlier deletion", durable=True, spoils=True)
def why_early(trial: Trial) -> None:
    entity = trial.ask("spawn")["entity"]
    trial.ask("delete", entity=entity)
    trial.ask("update", query="", set={"Position.y": "Position.x"})
    trial.asks("set", [{"entity": it, "components": {"Extra": {}}} for it in trial.sample()])
    expect(trial.time("why", trial.shape.size, entity=entity)["deleted"]["method"], "delete")


def download(trial: Trial) -> list[str]:
    pages = [trial.time("transfer.read")]
    while not pages[-1]["last"]:
        pages.append(trial.time("transfer.read"))
    return [page["data"] for page in pages]


@CASES.add("room.export and import", STORED, durable=True)
def export(trial: Trial) -> None:
    expect(trial.time("room.export", 2 * stored_size(trial))["entities"], trial.shape.size)
    pages = download(trial)
    trial.time("room.import", 2 * stored_size(trial), name="copy")
    each: list[Json] = [*({"data": page} for page in pages), {"last": True}]
    expect(trial.times("transfer.write", each, 2 * stored_size(trial))[-1]["entities"],
           trial.shape.size)
    trial.ask("room.delete", name="copy")


@CASES.add("database.backup", durable=True)
def backup(trial: Trial) -> None:
    size = trial.time("database.backup", stored_size(trial))["size"]
    expect(sum(len(base64.b64decode(page)) for page in download(trial)), size)


@CASES.add("delete every entity, durably", STORED, durable=True, spoils=True)
def delete_durably(trial: Trial) -> None:
    deleted = trial.time("delete", 2 * stored_size(trial), query="Position")["deleted"]
    expect(deleted, trial.shape.size)
