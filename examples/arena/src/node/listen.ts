/** Puts a server on loopback. */
import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";

/** Gives the port: the preferred one, or any other if that is taken. */
export async function listen(server: Server, preferred = 0): Promise<number> {
  try {
    await once(server.listen(preferred, "127.0.0.1"), "listening");
  } catch (error) {
    if (preferred === 0 || (error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    return listen(server);
  }
  return (server.address() as AddressInfo).port;
}
