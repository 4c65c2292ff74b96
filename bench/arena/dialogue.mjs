/** The other end of node.py's Dialogue: a line of JSON in, and a line of JSON out. */
import { createInterface } from "node:readline";

/**
 * Runs the commands that arrive, one at a time, and ends the process when they do.
 * @template {object} Commands
 * @param {Commands} commands Functions of one argument, by name.
 */
export async function obey(commands) {
  // What libraries print must not pass for an answer.
  console.log = console.info = console.error;
  for await (const line of createInterface({ input: process.stdin })) {
    const { command, params } = JSON.parse(line);
    const answer = await Reflect.get(commands, command)(params);
    process.stdout.write(`${JSON.stringify(answer ?? null)}\n`);
  }
  process.exit();
}
