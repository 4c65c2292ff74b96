/** Colyseus on loopback, serving arenas. It is run with --expose-gc. */
import { matchMaker, Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { obey } from "../dialogue.mjs";
import { Arena } from "./room.mjs";

/** @import { Scene } from "../rules.mjs" */

await obey({
  /** @param {{host: string, port: number}} address */
  async listen({ host, port }) {
    // With pings, a busy machine would have players dropped rather than found to be slow.
    const transport = new WebSocketTransport({ pingInterval: 0 });
    const server = new Server({ transport, greet: false });
    server.define("arena", Arena);
    await server.listen(port, host);
  },

  /** @param {Scene} scene */
  async create(scene) {
    // A thousand creatures overflow the default buffer, which an empty room is left with.
    if (scene.creatures) Encoder.BUFFER_SIZE = 64 * 1024;
    return (await matchMaker.createRoom("arena", scene)).roomId;
  },

  /** Gives the bytes that survive. A buffer's are freed only by the second collection. */
  collect() {
    if (!globalThis.gc) throw new Error("run Node with --expose-gc");
    globalThis.gc();
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  },
});
