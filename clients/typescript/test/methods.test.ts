/** The client's table of methods against the daemon's, which `ecsctl help` prints. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { ECSCTL, run, typeCheck } from "./support/programs.js";

function union(names: string[]): string {
  return ["never", ...names.map((name) => JSON.stringify(name))].join(" | ");
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, name]) => name as string);
}

async function paramsOf(method: string): Promise<string[]> {
  // ecsctl takes this one from the environment, so its help does not list it.
  if (method === "auth") return ["token"];
  return captures(await run(ECSCTL, ["help", method]), /^ {2}--(\w+) /gm);
}

test("src/methods.ts has exactly the daemon's methods and params", async (t) => {
  const [, listing = ""] = (await run(ECSCTL, ["help"])).split("\nMethods:\n");
  const methods = captures(listing, /^ {2}(\S+)/gm);
  assert.ok(methods.includes("spawn"), listing);

  const lines = [`const methods: Agreed = difference<keyof Methods, ${union(methods)}>();`];
  for (const method of methods) {
    const [ours, theirs] = [`Keys<Methods["${method}"]["params"]>`, union(await paramsOf(method))];
    lines.push(`{ const _: Agreed = difference<${ours}, ${theirs}, "${method}: ">(); }`);
  }
  await typeCheck(t, {
    "drift.ts": `
      import type { Methods } from "ecsd-client";
      type Agreed = never;
      type Keys<T> =
        T extends unknown ? (string extends keyof T ? never : keyof T & string) : never;
      declare function difference<A extends string, B extends string, Of extends string = "">():
        | \`\${Of}the daemon has no \${Exclude<A, B>}\`
        | \`\${Of}the client has no \${Exclude<B, A>}\`;
      ${lines.join("\n")}`,
  });
});
