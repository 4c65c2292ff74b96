/**
 * Bundles the inspector, and writes its files as the C table that server/pages/pages.h declares.
 *
 *   node embed.js OUTPUT.c DEPFILE
 */
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** @typedef {{name: string, bytes: Uint8Array}} File */

const HERE = fileURLToPath(new URL(".", import.meta.url));
const CLIENT = join(HERE, "../typescript/src");

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/**
 * Takes the client from its sources, so that the daemon's build need not wait for the client's.
 * @type {import("esbuild").Plugin}
 */
const clientFromSource = {
  name: "client-from-source",
  setup({ onResolve }) {
    onResolve({ filter: /^ecsd-client$/ }, () => ({ path: join(CLIENT, "index.ts") }));
    onResolve({ filter: /^#socket$/ }, () => ({ path: join(CLIENT, "socket/browser.ts") }));
  },
};

/**
 * The licence of each package that has a file in the bundle. One without a licence fails the build.
 * @param {string[]} inputs
 * @returns {File}
 */
function notices(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const sections = [...new Set(folders)].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return `==== ${name} ${version} ====\n\n${readFileSync(join(folder, "LICENSE"), "utf8").trim()}\n`;
  });
  const text = ["The ecsd inspector includes these libraries.\n", ...sections].join("\n");
  return { name: "notices.txt", bytes: Buffer.from(text) };
}

/** @param {Uint8Array} bytes */
function span(bytes) {
  const escaped = Buffer.from(bytes).toString("hex").replace(/../g, "\\x$&");
  return `{${escaped.replace(/.{1,120}/g, '\n"$&"')}, ${bytes.length}}`;
}

/** @param {File} file */
function entry({ name, bytes }) {
  const path = name === "index.html" ? "/" : `/${name}`;
  const digest = createHash("sha256").update(bytes).digest("hex").slice(0, 20);
  const texts = [path, TYPES[extname(name)], `W/"${digest}"`].map((text) => JSON.stringify(text));
  return `{${texts.join(", ")}, ${span(bytes)}, ${span(gzipSync(bytes, { level: 9 }))}},\n`;
}

const [output, depfile] = process.argv.slice(2);
if (!output || !depfile) throw new Error("usage: node embed.js OUTPUT.c DEPFILE");

const { outputFiles, metafile } = await build({
  absWorkingDir: HERE,
  entryPoints: [
    { in: "src/main.tsx", out: "inspector" },
    { in: "src/styles/index.css", out: "inspector" },
  ],
  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
  banner: { js: "/* The licences of the libraries in this file are in notices.txt, beside it. */" },
  plugins: [clientFromSource],
});
const inputs = Object.keys(metafile.inputs).map((path) => resolve(HERE, path));
const statics = readdirSync(join(HERE, "public")).map((name) => join(HERE, "public", name));
const files = [
  ...statics.map((path) => ({ name: basename(path), bytes: readFileSync(path) })),
  ...outputFiles.map(({ path, contents }) => ({ name: basename(path), bytes: contents })),
  notices(inputs),
];

const table = `const page_file page_files[] = {\n${files.map(entry).join("")}{0},\n};\n`;
writeFileSync(output, `#include "server/pages/pages.h"\n\n${table}`);
const sources = [...inputs, ...statics].map((path) => path.replace(/[ #]/g, "\\$&"));
writeFileSync(depfile, `${output}: ${sources.join(" ")}\n`);
