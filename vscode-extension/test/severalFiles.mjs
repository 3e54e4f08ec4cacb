// Changes that are wider than the file that a run starts from.
import assert from "node:assert/strict";
import { until, writeFiles } from "./codeServer.mjs";
import { code, diskHas, generation, picture, project, runFromLens, step } from "./window.mjs";

const shop = {
  "cart.py": `from discount import reduced
from tax import with_tax


def total(prices):
    return with_tax(reduced(sum(prices)))
`,
  "discount.py": "def reduced(cents):\n    return cents - 500 if cents > 5000 else cents\n",
  "tax.py": "def with_tax(cents):\n    return cents + cents * 2 // 100\n",
  "receipt.py":
    "# unfinished\nfrom tax import with_tax\n\n\ndef line(name, cents):\n    return name, with_tax(cents)\n",
  "test_cart.py": `import unittest

from cart import total


class Total(unittest.TestCase):
    def test_tax(self):
        self.assertEqual(total([400, 600]), 1200)

    def test_discount(self):
        self.assertEqual(total([5000]), 5400)
`,
};
const mended = {
  "discount.py": shop["discount.py"].replace(">", ">="),
  "tax.py": shop["tax.py"].replace("* 2", "* 20"),
};

/** A reply that gives each file its whole text, or deletes it where that is null. */
const changeOf = (files) =>
  Object.entries(files)
    .map(([name, text]) => (text === null ? `DELETE: ${name}\n` : `${name}\n\`\`\`python\n${text}\`\`\`\n`))
    .join("\n");

const review = () => code.page.locator(".tab", { hasText: "Goal: run" });

/** Presses undo once, when the saves have let VS Code unload files. It may ask before it reaches the others. */
async function undoTo(text) {
  const agree = code.dialog("across all files").getByRole("button", { name: /^Undo in \d Files/ });
  await code.isSaved();
  await code.keyboard.press("Control+z");
  await until("the undo is done", async () =>
    (await agree.isVisible()) ? agree.click() : (await code.text()) === text,
  );
}

step("from a file that is not at fault, Make the tests pass finds two that are, and offers them", async () => {
  writeFiles(project, shop);
  await code.saveAll();
  await code.command("View: Close All Editors");
  await code.openFile("cart.py");
  await code.showGoals();
  await runFromLens("Make the tests pass");
  const call = await generation();
  assert.ok(call.prompt.includes(shop["tax.py"]) && call.prompt.includes(shop["discount.py"]), call.prompt);
  call.say(changeOf(mended));
  await code.see("Met, and ready to review: 2 files changed");
  await code.row(/tax\.py.*modified/).waitFor();
  await picture("files-offer");
  await code.respond("2 files changed", "Review 2 files");
  await code.diffLists("discount.py", "tax.py");
  await code.added(/\*\s20/).waitFor();
  await code.titleButton("Discard").waitFor();
  await picture("files-two-files");
  await diskHas(shop);
});

step("a file's row puts it first in the one diff, which outlives a reload", async () => {
  await code.row(/tax\.py.*modified/).click();
  await code.diffLists("tax.py", "discount.py");
  assert.equal(await review().count(), 1);
  await code.reload();
  await code.diffLists("tax.py", "discount.py");
});

step("Apply all changes and saves files that were not open, and one undo takes both back", async () => {
  await code.titleButton("Apply all").click();
  await diskHas(mended);
  await review().waitFor({ state: "detached" });
  await code.hasText(mended["discount.py"]);
  await code.row(/Run \d+.*met/).waitFor();
  await picture("files-applied");
  await undoTo(shop["discount.py"]);
  await code.saveAll();
  await diskHas(shop);
});

/** The run is in the history of the files that it changed too, so this waits for the view to follow. */
async function openAttemptOfCart() {
  await code.openFile("cart.py");
  await code.row("Make the tests pass").waitFor();
  await code.row(/Attempt 1.*kept/).click();
}

step("a conflict in one file is named, and nothing is replaced until the user agrees", async () => {
  await code.openFile("tax.py");
  await code.focusEditor();
  for (const keys of ["ArrowDown", "End", "0"]) {
    await code.keyboard.press(keys);
  }
  await code.hasText(shop["tax.py"].replace("100", "1000"));
  await openAttemptOfCart();
  await code.tab("conflicts in tax.py").waitFor();
  await code.titleButton("Apply all").click();
  await code.dialog(/Replace all of 2 files.*changed in tax\.py/).waitFor();
  await picture("files-conflict");
  await diskHas(shop);
  await code.dialog().getByRole("button", { name: "Replace" }).click();
  await diskHas(mended);
  await code.isSaved();

  await openAttemptOfCart();
  await code.tab("attempt 1, applied").waitFor();
  await code.diffLists("discount.py", "tax.py");
  assert.equal(await code.titleButton("Apply all").count(), 0);
  await code.command("Goal: Clear objective");
});

step("from a test file, a fix to its own source lands unasked, and Show change shows that file", async () => {
  await code.command("View: Close All Editors");
  writeFiles(project, { "cart.py": shop["cart.py"].replace("sum", "max") });
  await code.openFile("test_cart.py");
  await runFromLens("Make the tests pass");
  (await generation()).say(changeOf({ "cart.py": shop["cart.py"] }));
  await code.respond("Met and applied: cart.py changed", "Show change");
  await code.diffLists("cart.py");
  await code.added(/sum\(prices/).waitFor();
  await picture("files-show-change");
  await code.unsaved.waitFor();
  await code.saveAll();
  await diskHas({ "cart.py": shop["cart.py"] });
});

step("from a test file, a fix to another file is offered, and Discard closes its diff", async () => {
  await code.command("View: Close All Editors");
  writeFiles(project, { "tax.py": shop["tax.py"] });
  await code.openFile("test_cart.py");
  await code.command("Goal: Clear objective");
  await runFromLens(/Make the tests pass.*unittest/);
  const call = await generation();
  assert.ok(call.prompt.includes(shop["tax.py"]), call.prompt);
  call.say(changeOf({ "tax.py": mended["tax.py"] }));
  await code.respond("Met, and ready to review: tax.py changed", "Preview");
  await code.diffLists("tax.py");
  await code.titleButton("Discard").click();
  await review().waitFor({ state: "detached" });
  await code.row("Ready to review").waitFor({ state: "detached" });
  await diskHas({ "tax.py": shop["tax.py"] });
  await code.command("Goal: Clear objective");
});

const rename = (text) => text.replaceAll("with_tax", "with_vat").replace("from tax", "from vat");
const unnamed = {
  "cart.py": shop["cart.py"],
  "receipt.py": shop["receipt.py"],
  "tax.py": mended["tax.py"],
  "vat.py": null,
};
const renamed = {
  "cart.py": rename(shop["cart.py"]),
  "receipt.py": rename(shop["receipt.py"]).replace("# unfinished\n", ""),
  "tax.py": null,
  "vat.py": rename(mended["tax.py"]),
};

step("a rename that needs other files asks for them, and shows a new and a deleted file", async () => {
  await code.command("View: Close All Editors");
  writeFiles(project, mended);
  await code.openFile("receipt.py");
  await code.command("Goal: Set objective…");
  await code.answer("Say what done means", "with_tax is called with_vat, and lives in vat.py");
  await code.answer("A further criterion", "");
  await code.answer("The command that must pass", "python3 -m unittest test_cart receipt");
  (await generation()).say(changeOf(renamed));
  (await generation()).say("BLOCKED: the rename needs changes to cart.py and tax.py");
  await code.row("Let it change 3 other files").waitFor();
  await code.see("the rename needs changes");
  await picture("files-widen");
  await code.respond("the rename needs changes", "Let it change 3 other files");
  (await generation()).say(changeOf(renamed));
  await code.respond("Met, and ready to review: 4 files changed", "Review 4 files");
  await code.row(/vat\.py.*added/).waitFor();
  await code.row(/tax\.py.*deleted/).waitFor();
  await code.page.setViewportSize({ width: 1280, height: 1000 });
  await code.diffLists("cart.py", "receipt.py", "tax.py D", "vat.py A");
  await picture("files-rename");
  await code.page.setViewportSize({ width: 1280, height: 760 });
  await diskHas(unnamed);
});

step("the rename lands whole, and one undo brings the deleted file back and removes the new one", async () => {
  await code.titleButton("Apply all").click();
  await diskHas(renamed);
  await review().waitFor({ state: "detached" });
  await code.hasText(renamed["receipt.py"]);
  await picture("files-renamed");
  await undoTo(shop["receipt.py"]);
  await diskHas({ "tax.py": mended["tax.py"], "vat.py": null });
  await picture("files-rename-undone");
  await code.saveAll();
  await diskHas(unnamed);
});
