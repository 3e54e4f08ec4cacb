// Faults that are planted in a change once it has landed.
// These steps follow the backlog's, which leave so few problems that the list draws them all.
import assert from "node:assert/strict";
import { writeFiles } from "./codeServer.mjs";
import { code, diskHas, generation, picture, project, runFromLens, step } from "./window.mjs";

const shipping = `def shipping(cents):
    """Orders of 50 euros or more are sent free."""
    if cents >= 5000:
        return 0
    return 495
`;
const tests = `import unittest

from shipping import shipping


class Shipping(unittest.TestCase):
    def test_small_order(self):
        self.assertEqual(shipping(1000), 495)

    def test_large_order(self):
        self.assertEqual(shipping(8000), 0)
`;
const boundary = `
    def test_exactly_fifty_euros(self):
        self.assertEqual(shipping(5000), 0)
`;
const survivor = "the tests still pass with `>` here";

step("a fault that the tests miss in a proven fix is marked on its line", async () => {
  writeFiles(project, { "shipping.py": shipping.replace("5000", "50000"), "test_shipping.py": tests });
  await code.saveAll();
  await code.command("View: Close All Editors");
  await code.openFile("shipping.py");
  await code.showGoals();
  await runFromLens("Make the tests pass");
  (await generation()).reply(shipping);
  await code.dismiss("Met and applied");
  await code.command("Problems: Focus on Problems View");
  await code.problem(survivor).waitFor();
  await code.saveAll();
  await picture("survivors");
});

step("its quick fix has a test written, which takes the mark away", async () => {
  await code.problem(survivor).dblclick();
  await code.codeActionHere("Write a test that catches this", () => picture("survivors-action"));
  const call = await generation();
  assert.ok(call.prompt.includes("`if cents >= 5000:` becomes `if cents > 5000:`"), call.prompt);
  call.reply(tests + boundary);
  await code.see("test_shipping.py · Met");
  await picture("survivors-tested");
  await code.problem(survivor).waitFor({ state: "detached" });
  await code.dismiss("test_shipping.py · Met");
  await code.saveAll();
  await diskHas({ "shipping.py": shipping, "test_shipping.py": tests + boundary });
});
