/** Runs the whole game on loopback until Ctrl-C: ecsd, the backend and some bots. */
import { fileURLToPath } from "node:url";
import { createBackend } from "./backend.js";
import { startBot } from "./bot.js";
import { Daemon } from "./daemon.js";
import { listen } from "./listen.js";

const PORT = 8420;
const BOTS = ["Bot Alfa", "Bot Bravo", "Bot Delta", "Bot Echo", "Bot Kilo"];
const EXAMPLES = fileURLToPath(new URL("../..", import.meta.url));

const daemon = new Daemon(process.argv[2] ?? "ecsd", EXAMPLES);

async function quit(failure?: Error): Promise<never> {
  if (failure) console.error(`demo: ${failure.message}`);
  await daemon.removeAllListeners().stop();
  process.exit(failure ? 1 : 0);
}

function showHowToCrash(): void {
  console.log(`To see the game survive a crash, run: kill -9 ${daemon.pid}`);
}

function restartIfKilled(status: number | null, signal: string | null): void {
  if (signal === "SIGKILL") setTimeout(() => daemon.start().then(showHowToCrash, quit), 2000);
  else quit(status === 0 ? undefined : new Error(`ecsd has stopped with ${signal ?? status}`));
}

async function main(): Promise<void> {
  await daemon.on("log", (line) => console.error(line)).start();
  daemon.on("exit", restartIfKilled);
  const port = await listen(createBackend(daemon.url, daemon.token), PORT);
  const link = `http://127.0.0.1:${port}/`;
  for (const name of BOTS) await startBot(link, name);

  console.log(`\nPlay at ${link}\n\nEach tab is another player. Ctrl-C stops everything.`);
  console.log(`To look inside, run: ./dev ctl --data ${daemon.data} room.list`);
  showHowToCrash();
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => quit());
main().catch(quit);
