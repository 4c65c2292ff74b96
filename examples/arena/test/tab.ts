/** A player in a real browser, watched from outside: what it is sent, and what it draws. */
import type { Browser, Page } from "playwright-core";
import { Decoder, readHeader } from "../../../clients/typescript/src/binary/decoder.js";
import { Reader } from "../../../clients/typescript/src/binary/reader.js";
import { Table } from "../../../clients/typescript/src/table.js";
import type { Thing } from "../src/player.js";
import type { Point } from "../src/rules.js";

declare global {
  var labels: Record<string, Point>;
}

/** Runs in the page. A pilot's name is drawn above the ship, in the room's coordinates. */
function recordLabels(): void {
  const { fillText } = CanvasRenderingContext2D.prototype;
  globalThis.labels = {};
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    globalThis.labels[text] = { x, y };
    fillText.call(this, text, x, y);
  };
}

export class Tab {
  /** Every frame from the daemon, and each row that a binary one brought or changed. */
  readonly frames: (string | Buffer)[] = [];
  readonly rows: Thing[] = [];
  readonly errors: string[] = [];

  private constructor(readonly page: Page) {
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("websocket", (socket) => {
      const feeds = new Map<number, [Table, Decoder]>();
      socket.on("framereceived", ({ payload }) => {
        this.frames.push(payload);
        if (typeof payload !== "string") this.#decode(new Reader(payload), feeds);
      });
    });
  }

  static async open(browser: Browser, link: string, name: string): Promise<Tab> {
    const tab = new Tab(await browser.newPage({ viewport: { width: 480, height: 360 } }));
    tab.page.setDefaultTimeout(60_000);
    await tab.page.addInitScript(recordLabels);
    await tab.page.goto(link);
    await tab.reach("online");
    await tab.page.fill("#name", name);
    await tab.page.press("#name", "Enter");
    return tab;
  }

  /** The seat in each reply to `join`. */
  get seats(): number[] {
    return this.frames.flatMap((frame) =>
      typeof frame === "string" ? (JSON.parse(frame).result?.seat ?? []) : [],
    );
  }

  get seat(): number {
    return this.seats.at(-1) ?? 0;
  }

  async reach(state: string): Promise<void> {
    await this.page.waitForSelector(`body[data-state=${state}]`);
  }

  drawn(name: string): Promise<Point | undefined> {
    return this.page.evaluate((text) => globalThis.labels[text], name);
  }

  async cargo(): Promise<string> {
    const slots = this.page.locator("#cargo li[class]");
    return (await slots.evaluateAll((all) => all.map((slot) => slot.className))).join();
  }

  wasSent(text: string): boolean {
    return this.frames.some((frame) => frame.includes(text));
  }

  #decode(reader: Reader, feeds: Map<number, [Table, Decoder]>): void {
    const header = readHeader(reader);
    const fresh = new Table();
    const [table, decoder] = feeds.get(header.subscription) ?? [fresh, new Decoder(fresh)];
    feeds.set(header.subscription, [table, decoder]);
    decoder.apply(reader, header);
    const rows = [...table.entered, ...table.changed.map(({ row }) => row)];
    this.rows.push(...(structuredClone(rows) as unknown as Thing[]));
  }
}
