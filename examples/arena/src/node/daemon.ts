/** An ecsd of one's own: on loopback, with a fresh token, and with data that goes when it stops. */
import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** The user's own settings are for the user's own daemon. */
export const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("ECSD_")),
);

/** Emits "log" with each line of the log, and "exit" with the status and the signal. */
export class Daemon extends EventEmitter {
  readonly token = randomBytes(24).toString("hex");
  readonly data = mkdtempSync(join(tmpdir(), "ecsd-arena-"));
  /** Any that is free at first, and the same one ever after. */
  port = 0;
  #process: ChildProcess | undefined;

  constructor(
    private readonly program: string,
    private readonly scripts: string,
  ) {
    super();
  }

  get url(): string {
    return `ws://127.0.0.1:${this.port}`;
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  start(): Promise<void> {
    const address = `127.0.0.1:${this.port}`;
    const flags = ["--data", this.data, "--scripts", this.scripts, "--listen", address];
    const env = { ...ENVIRONMENT, ECSD_TOKEN: this.token };
    const child = spawn(this.program, flags, { env, stdio: ["ignore", "ignore", "pipe"] });
    this.#process = child;
    return new Promise((resolve, reject) => {
      let lastLine = "";
      createInterface(child.stderr).on("line", (line) => {
        lastLine = line;
        this.emit("log", line);
        const port = /listening on [\d.]+:(\d+)/.exec(line)?.[1];
        if (!port) return;
        this.port = Number(port);
        resolve();
      });
      child.on("error", reject).on("close", (status, signal) => {
        reject(new Error(`ecsd did not start: ${lastLine}`));
        this.emit("exit", status, signal);
      });
    });
  }

  /** Gives its exit status. */
  async kill(signal: NodeJS.Signals): Promise<number | null | undefined> {
    if (this.#process?.kill(signal)) await once(this.#process, "close");
    return this.#process?.exitCode;
  }

  async stop(): Promise<number | null | undefined> {
    const status = await this.kill("SIGTERM");
    rmSync(this.data, { recursive: true, force: true });
    return status;
  }
}
