// What goes on around a run in a working day. Each step brings its own files.
import assert from "node:assert/strict";
import { until, writeFiles } from "./codeServer.mjs";
import {
  broken,
  code,
  configure,
  fixed,
  generation,
  model,
  picture,
  project,
  read,
  runFromLens,
  serverStarts,
  step,
} from "./window.mjs";

/** Writes NAME.txt, and a team objective for the files whose names start so. */
function writeObjective(name, text, objective) {
  writeFiles(project, { [`${name}.txt`]: text, [`.goals/${name}.yaml`]: `files: ${name}*.txt\n${objective}\n` });
}

const callIsDropped = () => until("the model's call is dropped", () => model.waiting.length === 0);
const callWaits = () => until("the run waits for the model", () => model.waiting.length === 1);
const tabOf = (name) => code.page.locator(".tab", { hasText: name });
const isKept = (name) => tabOf(name).locator(".monaco-icon-label:not(.italic)").waitFor();

step("a run keeps its preview tab when another file is clicked", async () => {
  writeObjective("a", "start\n", "criteria: [{match: done}]");
  await code.saveAll();
  await code.command("View: Close All Editors");
  await code.clickFile("a.txt");
  await tabOf("a.txt").locator(".italic").waitFor();
  await runFromLens("Fix with model");
  await code.clickFile("factorial.py");
  await isKept("a.txt");
  await code.progress("a.txt").waitFor();
  await picture("preview-tab");
});

step("a close, a rename and a reload are each named as the cause, with Resume", async () => {
  await tabOf("a.txt").click({ button: "middle" });
  await callIsDropped();
  await code.see("the file was closed");
  await picture("closed");
  await code.respond("the file was closed", "Resume");
  await callWaits();
  await isKept("a.txt");

  await code.clickFile("a.txt");
  await code.keyboard.press("F2");
  await code.page.locator(".explorer-folders-view input").fill("a2.txt");
  await code.keyboard.press("Enter");
  await code.see("the file was renamed to a2.txt");
  await picture("renamed");
  await callIsDropped();
  await code.respond("the file was renamed to a2.txt", "Resume");
  await callWaits();

  await code.showGoals();
  await code.reload();
  await callIsDropped();
  const resume = code.row(/Resume.*the editor was closed or reloaded/);
  await resume.waitFor();
  await picture("reloaded");
  await resume.click();
  (await generation()).reply("done\n");
  await code.row("Ready to review").waitFor();
});

step("an earlier attempt replaces the applied one, and an attempt with no text cannot be opened", async () => {
  const list = (first, second) => `${first}\n-\n-\n-\n${second}\n-\n-\n-\n`;
  writeObjective("basket", list("one", "two"), "criteria: [{match: pears}, {match: plums}]");
  await code.openFile("basket.txt");
  await code.command("Goal: Fix with model");
  (await generation()).reply(list("pears", "two"));
  (await generation()).say("<<<<<<< SEARCH\nno such line\n=======\nplums\n>>>>>>> REPLACE\n");
  (await generation()).reply(list("pears", "plums"));
  await code.respond("basket.txt · Met", "Apply");
  await code.hasText(list("pears", "plums"));
  await code.keyboard.press("Control+End");
  await code.keyboard.type("mine");

  await code.row("Ready to review").waitFor({ state: "detached" });
  await code.row("Attempt 2").click();
  assert.equal(await code.row("Attempt 2").getByRole("button").count(), 0);
  await code.rowButton(code.row("Attempt 1"), "Apply");
  await code.hasText(`${list("pears", "two")}mine`);
  await code.row(/plums.*not met/).waitFor();
  assert.equal(await tabOf("↔").count(), 0);
  await picture("earlier-attempt");
});

step("the lens of a file with tests keeps the run to the selection", async () => {
  const tests = read("test_factorial.py").replace("from factorial", "from product");
  writeFiles(project, { "product.py": broken, "test_product.py": tests });
  await code.openFile("product.py");
  await code.lens("Make the tests pass").waitFor();
  await code.focusEditor();
  for (const keys of ["ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown"]) {
    await code.keyboard.press(keys);
  }
  await runFromLens("Make the tests pass");
  (await generation()).reply(broken.replace("n * factorial(n - 1)", "n * (factorial(n - 1) or 1)"));
  await code.row("it changed lines outside the selection").waitFor();
  await code.hasText(broken);
  await picture("selection");
  (await generation()).reply(fixed);
  await code.row(/Run \d+.*met/).waitFor();
  await code.dismiss("product.py · Met");
});

/** Waits for a run's failure, which must give no advice that is meant for a shell. */
async function failure(name, message) {
  await code.see(message);
  assert.doesNotMatch(await code.toast(message).innerText(), /GOAL_|OPENAI_|goal-lsp doctor/);
  await picture(name);
}

step("a revoked key offers Set up model, and a server that is busy or down offers Retry", async () => {
  writeObjective("outage", "start\n", "criteria: [{match: done}]");
  await code.openFile("outage.txt");
  model.refusal = { status: 401, message: "This key was revoked" };
  await code.command("Goal: Fix with model");
  await failure("revoked", "This key was revoked");
  await code.respond("This key was revoked", "Set up model");
  await code.prompt("Ollama").waitFor();
  await code.keyboard.press("Escape");

  model.refusal = { status: 503, message: "Overloaded" };
  await code.command("Goal: Fix with model");
  await failure("busy", "503");
  model.refusal = undefined;
  model.stop();
  await code.respond("503", "Retry");
  await failure("down", /outage\.txt.*(reach|refused)/);
  await model.start();
  await code.respond(/outage\.txt.*(reach|refused)/, "Retry");
  (await generation()).reply("done\n");
  await code.dismiss("outage.txt · Met");
});

step("a criterion that its objective can do without has no mark", async () => {
  writeObjective("either", "tea\n", "met_when: any\ncriteria: [{match: tea}, {match: coffee}]");
  await code.openFile("either.txt");
  await code.command("Goal: Check this file");
  await code.row(/coffee.*not needed/).waitFor();
  await code.status().locator(".codicon-pass").waitFor();
  assert.equal(await code.fileSection.locator(".codicon-error").count(), 0);
  assert.equal(await code.editor.locator(".squiggly-warning").count(), 0);
  await picture("not-needed");
});

step("a broken objective is named from a source file, and its row and lens open it", async () => {
  writeFiles(project, {
    "sub/page.txt": "text\n",
    "sub/.goals/typo.yaml": "files: '*.txt'\ncriteria:\n  - forbd: TODO\n",
  });
  await code.openFile("sub/page.txt");
  await code.status("typo.yaml").waitFor();
  await code.lens("sub/.goals/typo.yaml is broken at line 3").waitFor();
  await picture("broken");
  await code.row(/typo\.yaml:3.*forbd/).click();
  await code.tab("typo.yaml").waitFor();
  await code.page.getByText("Ln 3, Col 5").waitFor();
  await picture("broken-opened");
  await code.openFile("sub/page.txt");
  await code.clickLens("is broken", () => code.tab("typo.yaml").isVisible());
});

step("goal.requestTimeout gives up on a model that sends nothing", async () => {
  const before = serverStarts();
  configure({ "goal.requestTimeout": "1s" });
  await until("the server starts again", () => serverStarts() > before);
  writeObjective("silent", "start\n", "criteria: [{match: done}]");
  await code.openFile("silent.txt");
  await code.command("Goal: Fix with model");
  await failure("timeout", /silent\.txt.*127\.0\.0\.1/);
  await code.toast("silent.txt").getByRole("button", { name: "Retry" }).waitFor();
  await code.dismiss("silent.txt");
  await callIsDropped();

  configure({ "goal.requestTimeout": undefined });
  await until("the server starts again", () => serverStarts() > before + 1);
});
