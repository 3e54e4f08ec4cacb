// A new user's way through every command.
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "./codeServer.mjs";
import { key } from "./model.mjs";
import {
  broken,
  code,
  crlf,
  fixed,
  generation,
  greeting,
  home,
  model,
  picture,
  read,
  runFromLens,
  serverStarts,
  step,
} from "./window.mjs";

const greeted = 'def greet():\n    return "😀 héllo, world 😀"\n';

step("Restricted Mode keeps the extension off until the folder is trusted", async () => {
  await code.command("Extensions: Show Extensions Unsupported By Workspace");
  await code.page
    .locator(".pane", { hasText: "Disabled in Restricted Mode" })
    .getByText("Goal", { exact: true })
    .waitFor();
  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await code.page.getByText("You trust this folder").waitFor();
  await code.command("View: Close All Editors");
  // With no file open, the extension starts and list.txt is marked.
  await code.page.locator('[id="status.problems"]', { hasText: "1" }).waitFor();
  await code.openFile("factorial.py");
  await code.status("Goal").click();
  await code.page.getByRole("button", { name: "Set objective", exact: true }).waitFor();
  await picture("welcome");
});

step("an objective is set from the light bulb, with the suggested command", async () => {
  await code.codeAction("Goal: Set an objective…");
  await code.prompt("Make the tests pass").waitFor();
  await picture("statement");
  await code.answer("Say what done means", "factorial is right for every n");
  await code.answer("A further criterion", "It stays recursive");
  await code.answer("One more criterion", "");
  await code.prompt("The command that must pass").waitFor();
  assert.match(await code.input.inputValue(), /unittest/);
  await picture("command");
  await code.answer("The command that must pass");
  await code.row("It stays recursive").waitFor();
});

step("a run with no model offers to set one up, which tests the key and keeps it secret", async () => {
  await code.respond("no model is set up", "Set up model");
  await code.prompt("Ollama").waitFor();
  await picture("providers");
  await code.pick("Another OpenAI-compatible server…");
  await code.answer("The API's address", `${model.origin}/v1`);
  await code.answer("API key", "a-wrong-key");
  await code.prompt("answered HTTP 401: Incorrect API key").waitFor();
  await picture("list-refused");
  await code.pick("Give another key…");
  await code.answer("API key", "another-wrong-key");
  await code.pick("Type a name…");
  await code.answer("The model's name", "scripted-small");
  await code.dialog("Incorrect API key").waitFor();
  await picture("wrong-key");
  await code.dialog().getByRole("button", { name: "Try again" }).click();

  await code.pick("Another OpenAI-compatible server…");
  await code.answer("The API's address");
  await code.answer("API key", key);
  await code.pick("scripted-large");
  await code.dismiss("scripted-large answered");
  const saved = read(join(home, "code/Machine/settings.json")) + read(join(home, "code/User/settings.json"));
  assert.ok(saved.includes("scripted-large") && !saved.includes(key), saved);
});

step("the run goes on, and shows its progress and diagnostics", async () => {
  await code.status(/generating · .*met/).waitFor();
  await code.progress("1/5").waitFor();
  await code.page.locator('[id="status.problems"]').click();
  await code.problem("test_zero").waitFor();
  await code.editor.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  assert.doesNotMatch(await code.page.locator(".monaco-workbench").innerText(), /personal\/|ready to run/);
  await picture("running");
});

const typed = "# typed meanwhile\n";
const wrong = broken.replace("return 0", "return 2  # <script>document.body.remove()</script>");

step("a note reaches the next iteration, and typing survives the applied result", async () => {
  const first = await generation();
  await code.command("Goal: Send a note…");
  await code.answer("A hint", "zero factorial is one");
  await code.row("zero factorial is one").waitFor();
  first.reply(wrong);

  const second = await generation();
  assert.match(second.prompt, /zero factorial is one/);
  await code.row(/Attempt 1.*discarded/).waitFor();
  await code.focusEditor();
  await code.keyboard.press("Control+End");
  await code.keyboard.type(typed);
  await code.hasText(broken + typed);
  second.reply(fixed);

  await code.hasText(fixed + typed);
  await code.status("3 of 3 met").waitFor();
  await code.row("met and proven").waitFor();
  await code.problem("factorial.py").waitFor({ state: "detached" });
  await code.see("Met and applied");
  await code.toast("2/5").waitFor({ state: "detached" });
  await picture("applied");
  assert.equal(read("factorial.py"), broken);
  await code.dismiss("Met and applied");
});

step("one undo takes the result back, leaves the typing, and makes the objective ready to run", async () => {
  await code.focusEditor();
  await code.keyboard.press("Control+z");
  await code.hasText(broken + typed);
  await code.keyboard.press("Control+j");
  await code.row("ready to run").waitFor();
  await code.lens("Fix with model").waitFor();
  await picture("undone");
});

step("a click on an iteration opens its diff, and Apply delivers it", async () => {
  await code.row(/Attempt 2.*kept/).click();
  await code.tab("factorial.py ↔ run 2, attempt 2").waitFor();
  await code.editor
    .locator(".modified .view-line", { hasText: /return\s1/ })
    .first()
    .waitFor();
  await picture("iteration");
  await code.page.locator(".editor-actions").getByRole("button", { name: "Apply" }).click();
  await code.hasText(fixed + typed);
  await code.page.locator(".tab", { hasText: "↔" }).waitFor({ state: "detached" });

  await code.row(/Attempt 2.*kept/).click();
  await code.tab("attempt 2 (in the file)").waitFor();
  await code.editor
    .locator(".original .view-line", { hasText: /return\s0/ })
    .first()
    .waitFor();
});

step("a candidate that conflicts replaces the text only once the user agrees", async () => {
  await code.openFile("factorial.py");
  await code.focusEditor();
  for (const keys of ["ArrowDown", "ArrowDown", "End", "0"]) {
    await code.keyboard.press(keys);
  }
  await code.hasText(fixed.replace("return 1", "return 10") + typed);
  // The typing redraws the view, and VS Code forgets the row of a click that comes during a redraw.
  await code.row(/unittest.*stale/).waitFor();
  await code.rowButton(code.row(/Attempt 1.*discarded/), "Apply");
  await code.dialog("Replace all of factorial.py").getByRole("button", { name: "Replace" }).click();
  await code.hasText(wrong);
});

step("the report opens in a webview, which follows the theme and keeps the model's code as text", async () => {
  await code.command("Goal: Open report");
  await code.tab("Run 2: factorial.py").waitFor();
  const webview = code.page.frameLocator("iframe.webview");
  await webview
    .frameLocator("#active-frame")
    .getByText("<script>document.body.remove()")
    .first()
    .waitFor({ state: "attached" });
  assert.doesNotMatch(await webview.locator("#active-frame").getAttribute("sandbox"), /allow-scripts/);
  const ink = () =>
    webview
      .frameLocator("#active-frame")
      .locator("h1")
      .evaluate((title) => getComputedStyle(title).color);
  const isDark = (color) => Number(color.match(/\d+/)[0]) < 128;
  assert.ok(isDark(await ink()));
  await picture("report-light");
  await code.command("Preferences: Toggle between Light/Dark Themes");
  await until("the report has light ink", async () => !isDark(await ink()));
  await picture("report-dark");
  await code
    .tab("Run 2")
    .getByRole("button", { name: /^Close/ })
    .click();
});

step("an evaluation's finding opens its line, and the objective is cleared", async () => {
  await code.command("Goal: Check this file");
  await code.row("test_zero").click();
  await code.tab("test_factorial.py").waitFor();
  await code.page.getByText("Ln 8, Col 1").waitFor();
  await code.openFile("factorial.py");
  await code.command("Goal: Clear objective");
  await code.row("Set an objective…").waitFor();
});

step("a run stops from the Goals view, and from its progress", async () => {
  await code.openFile("greet é.py");
  await code.command("Goal: Set objective…");
  await code.answer("Say what done means", "It greets the world 🌍");
  await code.answer("A further criterion", "");
  await code.answer("The command that must pass", "");
  await until("the run waits for the model", () => model.waiting.length === 1);
  await code.repositoryRow(/greet é\.py.*generating/).waitFor();
  await code.fileSection.hover();
  await code.fileSection.getByRole("button", { name: "Stop" }).click();
  await code.row(/Run 3.*stopped/).waitFor();
  await until("the model's call is dropped", () => model.waiting.length === 0);

  await runFromLens("Resume");
  await code.progress("generating").click();
  await code.respond("generating", "Cancel");
  await code.row(/Run 4.*stopped/).waitFor();
  await until("the model's call is dropped", () => model.waiting.length === 0);
});

step("an unproven result is offered, previewed and applied to a file with CRLF and emoji", async () => {
  await runFromLens("Resume");
  (await generation()).reply(greeted);
  await code.row(/Ready to review.*the met version/).waitFor();
  await code.hasText(greeting);
  await picture("offer");
  await code.respond("Met, and ready to review", "Preview");
  await code.editor.locator(".modified .view-line", { hasText: "héllo" }).first().waitFor();
  await code.command("Goal: Apply");
  await code.hasText(greeted);
  await code.keyboard.press("Control+s");
  await until("the file is saved", () => read("greet é.py").includes("world"));
  assert.equal(read("greet é.py"), crlf(greeted));
});

step("sharing asks for the files with their count, checks the name as typed, and keeps the verdicts", async () => {
  await code.command("Goal: Share objective with the team…");
  await code.prompt(/Every \.py file in this folder.*3 files/).waitFor();
  await picture("share-files");
  await code.input.fill("*.rs");
  await code.prompt("no file matches *.rs").waitFor();
  await code.input.press("Enter");
  await code.input.fill("greet*.py");
  await code.prompt(/greet\*\.py.*1 file/).waitFor();
  await code.input.press("Enter");
  await code.prompt("(2/2)").waitFor();
  await code.input.fill("fruit");
  await code.prompt(".goals/fruit.yaml already exists").waitFor();
  await picture("share-name");
  await code.input.fill("greeting.yaml");
  await code.answer("It becomes .goals/greeting.yaml and covers 1 file");
  await code.tab("greeting.yaml").waitFor();
  assert.match(read(".goals/greeting.yaml"), /It greets the world/);
  assert.match(read(".goals/greeting.yaml"), /greet\*\.py/);
  await code.openFile("greet é.py");
  await code.row(/greeting.*team/).waitFor();
  await code.row(/It greets the world.*met, in a model's view$/).waitFor();
  await picture("shared");
});

step("one approval names the repository and its objectives, and no command runs before it", async () => {
  await code.openFile("list.txt");
  await code.row("Approve commands").waitFor();
  await code.clickLens("Fix with model", () => code.dialog("$ grep -q pears list.txt").isVisible());
  const asked = await code.dialog().innerText();
  assert.match(asked, /objectives of “project” run 3 commands/);
  assert.match(asked, /fruit:\s+\$ grep.*notes:\s+\$ test -s NOTES.*shell:\s+\$ sh -n/s);
  await picture("approval");
  await code.dialog().getByRole("button", { name: "Cancel" }).click();

  await code.command("Goal: Fix with model");
  await code.dialog("$ grep -q pears list.txt").getByRole("button", { name: "Approve" }).click();
  (await generation()).reply("apples\npears\n");
  await code.row(/Run 6.*out of attempts/).waitFor();
  await code.command("Goal: Preview");
  await code.tab("list.txt ↔ run 6").waitFor();
});

step("a resumed run closes the old preview, and its offer survives a restart and is discarded", async () => {
  await code.respond("it used up its 1 attempt", "Resume…");
  await code.answer("How many more attempts?", "2");
  await code.progress("1/2").waitFor();
  (await generation()).reply("apples\npears\nfigs\n");
  (await generation()).reply("apples\npears\ndates\n");
  await code.row(/Run 7.*out of attempts/).waitFor();
  await code.page.locator(".tab", { hasText: "↔ run 6" }).waitFor({ state: "detached" });

  const before = serverStarts();
  await code.command("Goal: Restart server");
  await until("the server starts again", () => serverStarts() > before);
  await code.row(/Ready to review.*the best so far/).waitFor();
  await picture("exhausted");
  await code.rowButton(code.row(/Ready to review.*the best so far/), "Discard");
  await code.row("Ready to review").waitFor({ state: "detached" });
  await code.hasText("apples\n");
});

step("a preset is set on the selection from the editor's menu", async () => {
  await code.openFile("factorial.py");
  await code.focusEditor();
  for (const keys of ["ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown"]) {
    await code.keyboard.press(keys);
  }
  await code.editorMenu("Goal", "Set objective…");
  await code.prompt("Objective for lines 2–3 of factorial.py").waitFor();
  await code.pick("Make the tests pass");
  await code.answer("The command that must pass");
  (await generation()).reply(fixed);
  await code.hasText(fixed);
});
