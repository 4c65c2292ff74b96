/** A TCP relay on loopback, with a network's faults. Its port outlasts a daemon's restart. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class Relay {
  /** While it is set, new connections are cut at once. */
  isDown = false;
  /** When each connection came, in milliseconds. */
  readonly arrivals: number[] = [];
  readonly #pairs = new Set<{ client: Socket; daemon: Socket }>();
  readonly #server = createServer({ noDelay: true }, (client) => this.#accept(client));

  constructor(private readonly daemonPort: () => number) {}

  get url(): string {
    return `ws://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  /** Stops reading what the daemon sends on the present connections. Requests still get through. */
  stall(): void {
    for (const { client, daemon } of this.#pairs) daemon.unpipe(client);
  }

  resume(): void {
    for (const { client, daemon } of this.#pairs) daemon.unpipe(client).pipe(client);
  }

  cut(): void {
    for (const { client, daemon } of this.#pairs) {
      client.destroy();
      daemon.destroy();
    }
    this.#pairs.clear();
  }

  goDown(): void {
    this.isDown = true;
    this.cut();
  }

  close(): void {
    this.goDown();
    this.#server.close();
  }

  #accept(client: Socket): void {
    this.arrivals.push(performance.now());
    if (this.isDown) {
      client.destroy();
      return;
    }
    const daemon = connect({ host: "127.0.0.1", port: this.daemonPort(), noDelay: true });
    this.#pairs.add({ client, daemon });
    client.on("error", () => daemon.destroy());
    daemon.on("error", () => client.destroy());
    client.pipe(daemon).pipe(client);
  }
}
