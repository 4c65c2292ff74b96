/** Waiting on conditions, and saying how a call failed. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { EcsdError, type ErrorKind } from "ecsd-client";

const PATIENCE = 60_000;

export async function until(condition: () => unknown): Promise<void> {
  const deadline = performance.now() + PATIENCE;
  while (!(await condition())) {
    assert.ok(performance.now() < deadline, `gave up waiting for ${condition}`);
    await sleep(2);
  }
}

export async function failure(call: Promise<unknown>, kind: ErrorKind): Promise<EcsdError> {
  const error = await call.then(
    () => assert.fail(`it succeeded, instead of failing with ${kind}`),
    (reason: unknown) => reason,
  );
  assert.ok(error instanceof EcsdError, String(error));
  assert.equal(error.kind, kind, error.message);
  return error;
}
