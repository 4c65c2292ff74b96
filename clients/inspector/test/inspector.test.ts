/** The inspector as its users meet it: served by the daemon, in Chromium. */
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { Daemon } from "../../typescript/test/support/daemon.js";
import { scratchFolder, writeFiles } from "../../typescript/test/support/programs.js";
import { until } from "../../typescript/test/support/waiting.js";
import { button, crew, enter, rowsOf, sees, tokenFor, untilRecording, visit } from "./support.js";

const MARKUP = '<img src=x onerror="alert(1)">&"';

test("its files are guarded, cached and compressed, and carry their licences", async (t) => {
  const { port } = await Daemon.start(t);
  const get = (path: string, headers = {}) => fetch(`http://127.0.0.1:${port}${path}`, { headers });
  const { headers } = await get("/");
  assert.match(
    headers.get("content-security-policy") ?? "",
    /default-src 'none'.*frame-ancestors 'none'/,
  );
  assert.equal(headers.get("x-content-type-options"), "nosniff");
  assert.equal((await get("/", { "if-none-match": headers.get("etag") })).status, 304);
  assert.equal((await get("/inspector.js", { "if-none-match": headers.get("etag") })).status, 200);
  assert.equal((await get("/inspector.js.map")).status, 404);

  const packed = await get("/notices.txt", { "accept-encoding": "br, gzip;q=0.5" });
  const plain = await get("/notices.txt", { "accept-encoding": "gzip;q=0" });
  assert.equal(packed.headers.get("content-encoding"), "gzip");
  assert.equal(plain.headers.get("content-encoding"), null);
  const notices = await plain.text();
  assert.equal(await packed.text(), notices);
  for (const library of ["preact", "uplot", "d3-force", "d3-quadtree"])
    assert.match(notices, new RegExp(`==== ${library} [^=]+====[^=]+Copyright`));
});

test("a token signs in for one tab, leaves the address at once, and sets what is offered", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  const player = await tokenFor(admin, "player");
  const page = await visit(t, daemon.port, `token=${player}&room=arena&entity=pilot`);
  await sees(page, "A player's token cannot inspect");
  assert.equal(new URL(page.url()).hash, "#room=arena&entity=pilot");
  assert.deepEqual((await admin.request("room.info")).players, []);

  await enter(page.getByLabel("Token"), " ");
  await sees(page.getByRole("alert"), /^(?!A player).*token/);
  await enter(page.getByLabel("Token"), player);
  await sees(page, "A player's token cannot inspect");
  await enter(page.getByLabel("Token"), "wrong");
  await sees(page.getByRole("alert"), /^(?!A player).*token/);
  await enter(page.getByLabel("Token"), ` ${await tokenFor(admin, "reader")} `);
  await sees(page, "read-only");
  await page.reload();
  const panel = page.getByRole("complementary");
  await sees(panel, "rock");
  assert.equal(await panel.locator("input, textarea, select").count(), 0);
  assert.equal(
    await page.getByRole("button", { name: /Pause|Step|Snapshot|Fork|Delete|Remove/ }).count(),
    0,
  );

  await button(page, "Sign out").click();
  assert.equal(
    await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])),
    "[{},{}]",
  );
});

test("a vanished entity is traced to its sender, and found again in a fork", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  const page = await visit(t, daemon.port, `token=${daemon.token}&room=arena&view=events`);
  await sees(page, "Waiting for events");
  await untilRecording(page, admin);
  const job = await daemon.connect({ token: await tokenFor(admin, "writer", MARKUP) });
  const { tick } = await job.request("delete", { entity: "ship" });

  await rowsOf(page, "Events").filter({ hasText: "pilot" }).getByText("why?").click();
  await sees(page, `Deleted at tick ${tick}`);
  assert.deepEqual(await page.getByLabel("Cascade").getByRole("listitem").allTextContents(), [
    "ship#1was deleted",
    "bridge#2followed, by ChildOf",
    "pilot#3followed, by ChildOf",
  ]);
  await sees(page.getByLabel("Cause"), MARKUP);
  assert.equal(await page.getByLabel("Set off by").count(), 0);

  const { snapshot } = await admin.request("room.snapshot");
  await admin.request("room.restore", { snapshot });
  await page.reload();
  await sees(page, "The room has since been restored");

  await button(page, "Fork from before this").click();
  await button(page, "Fork and open").click();
  await sees(page.getByRole("heading", { level: 1 }), "arena-fork");
  assert.equal(await page.getByLabel("Position.x").inputValue(), "2");
});

test("a hook's deletion is traced to the change that set it off", async (t) => {
  const scripts = scratchFolder(t);
  writeFiles(scripts, {
    "duel.lua": `room.component("Doomed") room.relation("Guards")
      room.on_add("Doomed", function(e) room.delete(e) end)
      room.on_remove("Guards", function(e) room.delete(e) end)`,
  });
  const daemon = await Daemon.start(t, "--scripts", scripts);
  const admin = await daemon.connect({ token: daemon.token });
  await admin.request("room.create", { name: "arena", script: "duel" });
  const job = await daemon.connect({ token: await tokenFor(admin, "writer", MARKUP) });
  await job.request("spawn", { name: "king" });
  await job.request("spawn", { name: "guard", relations: { Guards: "king" } });
  await job.request("unrelate", { source: "guard", relation: "Guards", target: "king" });
  await job.request("set", { entity: "king", components: { Doomed: {} } });

  const page = await visit(t, daemon.port, `token=${daemon.token}&room=arena&entity=guard`);
  const prompt = page.getByLabel("Set off by");
  await sees(page.getByLabel("Cause"), 'on_remove "Guards"');
  await sees(prompt, /remove Guards → .*#1 on .*#2/);
  await sees(prompt, "unrelate");
  await sees(prompt, MARKUP);
  await prompt.getByRole("link", { name: "#1" }).click();
  await sees(prompt, /add Doomed on .*#1/);
});

test("an entity is edited, deleted with its cascade shown first, and restored", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  const page = await visit(t, daemon.port, `token=${daemon.token}&room=arena&view=tree`);
  const tree = page.getByRole("listbox", { name: "Tree" });
  await sees(tree, "ship");
  await tree.press("ArrowRight");
  await sees(tree, "bridge");
  await tree.press("ArrowDown");
  await tree.press("Enter");

  await page.getByLabel("Component to add").selectOption("Rank");
  await button(page.getByLabel("Components", { exact: true }), "Add").click();
  await enter(page.getByLabel("Rank.pay"), "256");
  await sees(page, "That does not fit u8");
  await enter(page.getByLabel("Rank.title"), MARKUP);
  const edgesIn = page.getByLabel("Edges in");
  await edgesIn.getByLabel("Relation to add").selectOption("Likes");
  await enter(edgesIn.getByLabel("Source"), "#4");
  await enter(page.getByLabel("Likes.amount"), "-7");
  await button(page, "Remove ChildOf to #1").click();
  await button(page, "Remove ChildOf to #1").waitFor({ state: "detached" });
  const { components, relations } = await admin.request("get", { entity: "bridge" });
  assert.deepEqual([components, relations], [{ Rank: { title: MARKUP, pay: 0 } }, undefined]);
  const rock = await admin.request("get", { entity: "rock" });
  assert.deepEqual(rock.relations, { Likes: [{ target: 2, data: { amount: -7 } }] });

  await button(page, "Snapshot").click();
  await enter(page.getByLabel("Label"), "whole");
  await sees(page, "Saved snapshot whole");
  await button(page, "Delete entity").click();
  await sees(page.getByRole("listbox", { name: "Cascade" }), "pilot");
  assert.equal((await admin.request("room.info")).entities, 4);
  await button(page, "Delete 2 entities").click();
  await sees(page, "Deleted at tick");

  await page.getByRole("link", { name: "History" }).click();
  const snapshot = rowsOf(page, "Snapshots").filter({ hasText: "whole" });
  await button(snapshot, "Changes").click();
  await sees(page, "2 delete");
  await button(snapshot, "Restore").click();
  assert.equal((await admin.request("room.info")).entities, 2);
  await button(page.getByRole("dialog"), "Restore").click();
  assert.equal(await page.getByLabel("Rank.title").inputValue(), MARKUP);
});

test("a query marks its fault, and its rows stay live across a crash", async (t) => {
  const daemon = await Daemon.start(t);
  await crew(daemon);
  const relay = await daemon.relay();
  const page = await visit(t, Number(new URL(relay.url).port), `token=${daemon.token}&room=arena`);
  await sees(page, "Tick time");
  await page.keyboard.press("5");
  await enter(page.getByLabel("Query", { exact: true }), "name() != 'žluť', Positon");
  assert.equal(await page.locator("mark").textContent(), "Positon");
  await enter(page.getByLabel("Query", { exact: true }), "Position, Position.x > 1");
  await sees(page, "2 rows");
  await button(page, "Position.x").click();
  await button(page, "Position.x ↑").click();
  await sees(rowsOf(page, "Results").first(), "rock");

  await daemon.restart();
  const admin = await daemon.connect();
  await admin.request("spawn", { name: MARKUP, components: { Position: { x: 9 } } });
  await sees(rowsOf(page, "Results").first(), MARKUP);
  await admin.request("room.delete", { name: "arena" });
  await sees(page, "This room is out of reach");
});

test("a failing script and its seats show, and the room is paused and stepped", async (t) => {
  const scripts = scratchFolder(t);
  writeFiles(scripts, { "broken.lua": 'room.system("heal", function() error("<b>no</b>") end)' });
  const daemon = await Daemon.start(t, "--scripts", scripts);
  const admin = await daemon.connect({ token: daemon.token });
  await admin.request("room.create", { name: "arena", script: "broken", tick_rate: 10 });
  await admin.join("arena");
  await daemon.connect({ token: await tokenFor(admin, "player", "seated") });
  const page = await visit(t, daemon.port, `token=${daemon.token}`);
  await rowsOf(page, "Rooms").filter({ hasText: "Script failing" }).getByRole("link").click();
  await sees(page.getByRole("main"), "broken.lua:1: <b>no</b>");
  await sees(rowsOf(page, "Seats"), "seated");

  await button(page, "Pause").click();
  await button(page, "Resume").waitFor();
  const { frame } = await admin.request("room.info");
  await button(page, "Step").click();
  await sees(page, new RegExp(`^frame ${frame + 1}$`));
});

test("the list of rooms tells a halted script from a slow one", async (t) => {
  const scripts = scratchFolder(t);
  writeFiles(scripts, { "game.lua": "" });
  const daemon = await Daemon.start(t, "--scripts", scripts);
  const admin = await daemon.connect({ token: daemon.token });
  await admin.request("room.create", { name: "game", script: "game", tick_rate: 10 });
  writeFiles(scripts, { "game.lua": "not Lua" });
  await daemon.restart();
  const page = await visit(t, daemon.port, `token=${daemon.token}`);
  await sees(rowsOf(page, "Rooms"), "Script halted");
});

test("the list of rooms lets a room sleep, and opening the room wakes it", async (t) => {
  const daemon = await Daemon.start(t, "--sleep-after", "1");
  const page = await visit(t, daemon.port, `token=${daemon.token}`);
  await sees(page, "There are no rooms yet");
  await daemon.ctl("room.create", "abbey");
  await rowsOf(page, "Rooms").filter({ hasText: "Asleep" }).getByRole("link").click();
  await until(async () => !(await daemon.ctl("room.list")).includes("asleep"));
});

test("control characters show as escapes, and outlast an edit", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  const components = { Rank: { title: "a\r\n\u202e\u009b" } };
  await admin.request("spawn", { name: "b\u202e\u001b\n", components });
  await admin.request("room.snapshot", { label: "raw" });
  const route = "room=arena&view=query&query=Rank&entity=%235";
  const page = await visit(t, daemon.port, `token=${daemon.token}&${route}`);
  await sees(rowsOf(page, "Results"), String.raw`b\u202e\u001b\u000a`);
  const title = page.getByLabel("Rank.title");
  const shown = await title.inputValue();
  assert.equal(shown, String.raw`"a\r\n\u202e\u009b"`);
  assert.doesNotMatch((await page.locator("body").textContent()) ?? "", /[\u009b\u202e]/);

  await enter(title, shown.replace("a", "z"));
  await sees(rowsOf(page, "Results"), '"z');
  const edited = await admin.request("get", { entity: 5 });
  assert.equal(edited.components?.Rank?.title, "z\r\n\u202e\u009b");

  await page.getByRole("link", { name: "History" }).click();
  await button(rowsOf(page, "Snapshots").filter({ hasText: "raw" }), "Changes").click();
  assert.equal(
    await rowsOf(page, "Events").locator(".line").textContent(),
    String.raw`Ranktitle "a\r\n\u202e\u009b"→title "z\r\n\u202e\u009b"`,
  );
});

test("a phone's width keeps the tick times, the tabs and a snapshot's buttons in sight", async (t) => {
  const daemon = await Daemon.start(t);
  await (await crew(daemon)).request("room.snapshot", { label: "calm" });
  const page = await visit(t, daemon.port, `token=${daemon.token}`);
  const width = 390;
  await page.setViewportSize({ width, height: 800 });
  const assertInSight = async (part: Locator): Promise<void> => {
    const box = await part.boundingBox();
    assert.ok(box && box.x + box.width <= width, `${part} is at ${JSON.stringify(box)}`);
  };
  await assertInSight(page.getByText("Mean tick"));
  await rowsOf(page, "Rooms").getByRole("link").click();
  await assertInSight(page.getByRole("link", { name: "History" }));
  await page.keyboard.press("7");
  await assertInSight(button(rowsOf(page, "Snapshots").filter({ hasText: "calm" }), "Delete"));
});

test("of a room of 100,000 entities it reads only what it shows", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  await admin.request("spawn", {
    count: 100_000,
    components: { Position: { x: 50, y: 50 } },
    relations: { ChildOf: "rock" },
  });
  const page = await visit(t, daemon.port, "");
  let longest = 0;
  const sent: string[] = [];
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => sent.push(String(payload)));
    socket.on("framereceived", ({ payload }) => {
      longest = Math.max(longest, payload.length);
    });
  });
  await page.goto(`${page.url()}token=${daemon.token}&room=arena&view=query&query=Position`);
  await button(page, "Count all").click();
  await sees(page, "100,003 rows");
  await page.getByRole("listbox", { name: "Results" }).press("End");
  await sees(rowsOf(page, "Results").last(), "#100004");
  assert.ok((await rowsOf(page, "Results").count()) < 40);

  const view = (name: string) => page.getByRole("link", { name, exact: true }).click();
  await view("Tree");
  await button(rowsOf(page, "Tree").filter({ hasText: "rock" }), "Children").click();
  await page.getByRole("listbox", { name: "Tree" }).getByText("#5", { exact: true }).click();
  await page.getByRole("complementary").getByRole("link", { name: "rock" }).click();
  await sees(page, "List them all");
  await view("Graph");
  await sees(page, "only the first 400 edges");
  await view("Plot");
  await sees(page, "a sample: 5,000 of 100,003");
  await enter(page.getByLabel("Filter"), "ChildOf(bridge)");
  await sees(page, "1 entity");
  await view("Events");
  await sees(page, "To spare a room of 100,004 entities");

  await until(() => sent.some((message) => message.includes('"observe"')));
  const pushes = sent
    .map((message) => JSON.parse(message))
    .filter(({ method }) => /^(observe|subscribe)$/.test(method));
  assert.deepEqual(
    pushes.map(({ params }) => params.names),
    [["ChildOf", "Likes", "Rank"]],
  );
  assert.ok(longest < 100_000, `a reply took ${longest} bytes`);
});

test("changes that are too many to list are counted by component", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  await admin.request("room.snapshot", { label: "calm" });
  await admin.request("spawn", { count: 1500, components: { Rank: {} } });
  const page = await visit(t, daemon.port, `token=${daemon.token}&room=arena&view=history`);
  await button(rowsOf(page, "Snapshots").filter({ hasText: "calm" }), "Changes").click();
  assert.equal(await page.getByLabel("All the changes").textContent(), "Rank 1,500 add");
});

test("the event log hangs up on a flood, and the rest of the page goes on", async (t) => {
  const daemon = await Daemon.start(t);
  const admin = await crew(daemon);
  const page = await visit(t, daemon.port, `token=${daemon.token}&room=arena&view=events`);
  await untilRecording(page, admin);
  await admin.request("spawn", { count: 60_000 });
  await sees(page.getByRole("alert"), "Stopped to spare the room");
  await until(async () => (await admin.request("room.info")).connections === 2);
  await page.keyboard.press("/");
  await enter(page.getByLabel("Find an entity"), "pilot");
  await sees(page.getByRole("complementary"), "rock");
});
