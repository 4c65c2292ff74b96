/** The packed package, installed outside the checkout. */
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { Daemon } from "./support/daemon.js";
import { compile, PACKAGE, run, scratchFolder, writeFiles } from "./support/programs.js";

const WS = dirname(createRequire(import.meta.url).resolve("ws/package.json"));

function program({ url, token }: Daemon): string {
  return `
    import { connect } from "ecsd-client";
    const client = await connect({ url: "${url}", token: "${token}", room: "a", create: true });
    const mirror = await client.subscribe("");
    await client.request("spawn");
    console.log(mirror.rows.size);
    client.close();`;
}

test("the package installs, type-checks, and runs in Node and as a browser's bundle", async (t) => {
  const daemon = await Daemon.start(t);
  const folder = scratchFolder(t);
  const app = join(folder, "app");
  mkdirSync(app);
  writeFiles(app, {
    "package.json": '{"type": "module"}',
    "main.js": program(daemon),
    "typed.ts": program(daemon),
    "page.js": `
      import WebSocket from "ws";
      Object.assign(globalThis, { WebSocket });
      await import("./bundle.js");`,
  });

  // With ws packed too, no registry is needed. Building again would race with the other tests.
  const npm = (...args: string[]): Promise<string> =>
    run("npm", [...args, "--offline", "--ignore-scripts", "--cache", join(folder, "cache")], app);
  await npm("pack", PACKAGE, WS);
  await npm("install", "--no-audit", ...readdirSync(app).filter((name) => name.endsWith(".tgz")));
  assert.equal(await run(process.execPath, ["main.js"], app), "1\n");
  await compile(app, ["typed.ts"]);

  const outfile = join(app, "bundle.js");
  await build({ entryPoints: [join(app, "main.js")], bundle: true, format: "esm", outfile });
  assert.doesNotMatch(readFileSync(outfile, "utf8"), /node_modules\/ws\/|"node:/);
  assert.equal(await run(process.execPath, ["page.js"], app), "2\n");
});
