// Drives the built VSIX in real VS Code. The steps share one window and run in order.
// ONLY picks steps by a regular expression on "FILE: TITLE". GOAL_SCREENSHOTS names a folder for pictures of the way.
import assert from "node:assert/strict";
import { addSteps } from "./window.mjs";

let picked = 0;
for (const name of ["firstUse", "everyday", "severalFiles", "agents", "backlog", "survivors", "settings"]) {
  picked += await addSteps(name);
}
assert.ok(picked > 0, `no step matches ONLY=${process.env.ONLY}`);
