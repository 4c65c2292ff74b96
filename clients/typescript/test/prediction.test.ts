import assert from "node:assert/strict";
import { test } from "node:test";
import { Predictor } from "ecsd-client";

const walk = ({ x }: { x: number }, { dx }: { dx: number }): { x: number } => ({ x: x + dx });

test("pending inputs are applied again on top of the room's state", () => {
  const me = new Predictor({ x: 0 }, walk);
  me.apply(1, { dx: 1 });
  me.apply(2, { dx: 10 });
  me.apply(3, { dx: 100 });
  assert.deepEqual(me.state, { x: 111 });
  me.reconcile({ x: 1001 }, 1);
  assert.deepEqual([me.state, me.pending], [{ x: 1111 }, 2]);
  me.reconcile({ x: 5 }, 3);
  assert.deepEqual([me.state, me.pending], [{ x: 5 }, 0]);
});

test("an input that was dropped is not predicted", () => {
  const me = new Predictor({ x: 0 }, walk);
  me.apply(undefined, { dx: 1 });
  assert.deepEqual([me.state, me.pending], [{ x: 0 }, 0]);
});

test("neither a row nor an input is shared with the predictor", () => {
  const me = new Predictor({ x: 0 }, walk);
  const [row, keys] = [{ x: 7 }, { dx: 1 }];
  me.reconcile(row, 0);
  row.x = 8;
  assert.deepEqual(me.state, { x: 7 });
  me.apply(1, keys);
  keys.dx = 50;
  me.reconcile(row, 0);
  assert.deepEqual(me.state, { x: 9 });
});
