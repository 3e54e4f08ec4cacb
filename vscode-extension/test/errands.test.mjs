import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { Errands } = await importSource("errands.ts");
const accept = async () => "answer";

for (const [command, name, end] of [
  ["goal.checkWorkspace", "check", "goal/workspaceChecked"],
  ["goal.applyWorkspace", "delivery", "goal/workspaceDelivered"],
  ["goal.apply", "delivery", "goal/delivered"],
  ["goal.restore", "delivery", "goal/delivered"],
]) {
  test(`each ${command} is under way until its ${end}`, async () => {
    const left = [];
    const errands = new Errands(() => left.push(errands.first()));
    assert.equal(await errands.follow(command, accept), "answer");
    await errands.follow(command, accept);
    for (const method of ["goal/changed", end, end, end]) {
      errands.hear(method);
    }
    assert.deepEqual(left, [name, undefined]);
  });
}

test("a refusal, an end that precedes the answer and a new server leave nothing to wait for", async () => {
  const errands = new Errands(() => undefined);
  await errands.follow("goal.apply", accept);
  errands.clear();
  await errands.follow("goal.status", accept);
  await errands.follow("goal.apply", async () => errands.hear("goal/delivered"));
  await assert.rejects(
    errands.follow("goal.checkWorkspace", () => Promise.reject(new Error("busy"))),
    /busy/,
  );
  assert.equal(errands.first(), undefined);
});
