/** The game's own server. It serves the page and hands out tokens, and is the only admin. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { httpClient } from "ecsd-client";

type Answer = [status: number, type: string, body: string | Buffer];

const FILES = new Map([
  ["/", { name: "index.html", type: "text/html" }],
  ["/style.css", { name: "style.css", type: "text/css" }],
  ["/main.js", { name: "main.js", type: "text/javascript" }],
]);

export function createBackend(url: string, adminToken: string): Server {
  const ecsd = httpClient({ url, token: adminToken });

  /** A game with accounts would take the subject from its login. Guests make up a secret. */
  async function admit({ headers }: IncomingMessage): Promise<Answer> {
    const secret = /^Bearer (\w{32,128})$/.exec(headers.authorization ?? "")?.[1];
    if (!secret) return [401, "text/plain", "send a secret of 32 to 128 letters and digits"];
    const subject = createHash("sha256").update(secret).digest("hex");
    const { token } = await ecsd.match({ script: "arena", subject });
    return [200, "application/json", JSON.stringify({ url, token })];
  }

  async function answer(request: IncomingMessage): Promise<Answer> {
    if (request.method === "POST" && request.url === "/token") return admit(request);
    const file = FILES.get(request.url?.split("?")[0] ?? "");
    if (!file) return [404, "text/plain", "there is no such page"];
    return [200, file.type, await readFile(new URL(`public/${file.name}`, import.meta.url))];
  }

  return createServer(async (request, response) => {
    const [status, type, body] = await answer(request).catch((error: Error): Answer => {
      console.error(`backend: ${error.message}`);
      return [503, "text/plain", "the game is not available"];
    });
    response.writeHead(status, {
      "content-type": `${type}; charset=utf-8`,
      "cache-control": "no-store",
      "content-security-policy": `default-src 'self'; img-src data:; connect-src 'self' ${url}`,
    });
    response.end(body);
  });
}
