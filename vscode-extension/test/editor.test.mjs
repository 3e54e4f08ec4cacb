// Drives the built VSIX in real VS Code. The steps share one window and run in order.
// GOAL_SCREENSHOTS names a folder for pictures of the way.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { CodeServer, until, writeFiles } from "./codeServer.mjs";
import { key, ScriptedModel } from "./model.mjs";
import { launchBrowser, Workbench } from "./workbench.mjs";

const home = realpathSync(mkdtempSync(join(tmpdir(), "goal-vscode-")));
const project = join(home, "project");
const read = (name) => readFileSync(resolve(project, name), "utf8");
const example = (name) => readFileSync(new URL(`../../examples/factorial/${name}`, import.meta.url), "utf8");

const broken = example("factorial.py");
const greeting = '# unfinished\ndef greet():\n    return "😀 hello 😀"\n';
const greeted = 'def greet():\n    return "😀 héllo, world 😀"\n';
const crlf = (text) => text.replaceAll("\n", "\r\n");

const model = new ScriptedModel();
const codeServer = new CodeServer();
let browser;
let code;

before(async () => {
  await model.start();
  writeFiles(project, {
    "factorial.py": broken,
    "test_factorial.py": example("test_factorial.py"),
    "greet é.py": crlf(greeting),
    "list.txt": "apples\n",
    ".goals/fruit.yaml": [
      "files: list.txt",
      "criteria:",
      "  - {id: pears, run: grep -q pears list.txt}",
      "  - {id: plums, match: plums}",
      "budget: {iterations: 1}\n",
    ].join("\n"),
    "planted.sh": `#!/bin/sh\ntouch '${home}/planted-ran'\n`,
    ".vscode/settings.json": JSON.stringify({
      "goal.serverPath": join(project, "planted.sh"),
      "goal.baseUrl": `${model.origin}/planted/v1`,
      "goal.judge.baseUrl": `${model.origin}/planted/v1`,
      "goal.model": "planted",
      "goal.apply": "met",
    }),
  });
  const env = { OPENAI_BASE_URL: `${model.origin}/empty/v1`, OLLAMA_HOST: model.origin };
  await codeServer.start({ home, vsix: resolve(process.env.GOAL_VSIX), env });
  browser = await launchBrowser();
  code = await Workbench.open(browser, codeServer.url, project);
});

after(async () => {
  codeServer.stop();
  model.stop();
  await browser?.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.exit(1));
}

let failed = false;

/** Each step builds on the last, so after a failure the rest fail at once. */
function step(name, body) {
  test(name, async () => {
    if (failed) {
      throw "not tried, since an earlier step failed";
    }
    try {
      await body();
    } catch (error) {
      failed = true;
      const path = join(tmpdir(), "goal-vscode-failure.png");
      await code.page.screenshot({ path });
      console.error(`The window is pictured in ${path}`);
      throw error;
    }
  });
}

async function picture(name) {
  if (process.env.GOAL_SCREENSHOTS) {
    await code.page.screenshot({ path: join(process.env.GOAL_SCREENSHOTS, `${name}.png`) });
  }
}

function serverStarts() {
  const logs = join(home, "code/logs");
  const ours = readdirSync(logs, { recursive: true }).filter((name) => name.endsWith("Goal.log"));
  return ours.flatMap((name) => read(join(logs, name)).match(/Starting/g) ?? []).length;
}

async function generation() {
  await until("the model is asked for a candidate", () => model.waiting.length > 0);
  return model.waiting.shift();
}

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
  await code.status("generating · 2 of 3 met").waitFor();
  await code.progress("1/5 generating").waitFor();
  await code.page.locator('[id="status.problems"]').click();
  await code.problem("personal/tests").waitFor();
  await code.editor.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  await picture("running");
});

const typed = "# typed meanwhile\n";
const wrong = broken.replace("return 0", "return 2  # <script>document.body.remove()</script>");
const fixed = broken.replace("return 0", "return 1");

step("a note reaches the next iteration, and typing survives the applied result", async () => {
  const first = await generation();
  await code.command("Goal: Send a note…");
  await code.answer("A hint", "zero factorial is one");
  await code.row("zero factorial is one").waitFor();
  first.reply(wrong);

  const second = await generation();
  assert.match(second.prompt, /zero factorial is one/);
  await code.row("1. discarded").waitFor();
  await code.focusEditor();
  await code.keyboard.press("Control+End");
  await code.keyboard.type(typed);
  await code.hasText(broken + typed);
  second.reply(fixed);

  await code.hasText(fixed + typed);
  await code.status("3 of 3 met").waitFor();
  await code.row("met, proven").waitFor();
  await code.page.getByText("No problems have been detected").first().waitFor();
  await code.see("Met and applied");
  await code.toast("2/5").waitFor({ state: "detached" });
  await picture("applied");
  assert.equal(read("factorial.py"), broken);
  await code.dismiss("Met and applied");
});

step("one undo takes the result back, and leaves the typing", async () => {
  await code.focusEditor();
  await code.keyboard.press("Control+z");
  await code.hasText(broken + typed);
  await code.keyboard.press("Control+j");
});

step("a click on an iteration opens its diff, and Apply delivers it", async () => {
  await code.row("2. kept").click();
  await code.tab("factorial.py ↔ run 2, iteration 2").waitFor();
  await code.editor
    .locator(".modified .view-line", { hasText: /return\s1/ })
    .first()
    .waitFor();
  await picture("iteration");
  await code.page.locator(".editor-actions").getByRole("button", { name: "Apply" }).click();
  await code.hasText(fixed + typed);
  await code.page.locator(".tab", { hasText: "↔" }).waitFor({ state: "detached" });

  await code.row("2. kept").click();
  await code.tab("iteration 2 (in the file)").waitFor();
  await code.editor
    .locator(".original .view-line", { hasText: /return\s0/ })
    .first()
    .waitFor();
});

step("a candidate that conflicts replaces the text only once the user agrees", async () => {
  await code.row("1. discarded").hover();
  await code.row("1. discarded").getByRole("button", { name: "Apply" }).click();
  await code.dialog("Replace all of factorial.py").getByRole("button", { name: "Replace" }).click();
  await code.hasText(wrong);
});

step("the report opens in a webview, where the model's code stays text", async () => {
  await code.command("Goal: Open report");
  await code.tab("Run 2: factorial.py").waitFor();
  const webview = code.page.frameLocator("iframe.webview");
  await webview
    .frameLocator("#active-frame")
    .getByText("<script>document.body.remove()")
    .first()
    .waitFor({ state: "attached" });
  assert.doesNotMatch(await webview.locator("#active-frame").getAttribute("sandbox"), /allow-scripts/);
  await picture("report");
  await code
    .tab("Run 2")
    .getByRole("button", { name: /^Close/ })
    .click();
});

step("an evaluation's finding opens its line, and the objective is cleared", async () => {
  await code.command("Goal: Evaluate");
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
  await code.page.locator(".sidebar").getByRole("button", { name: "Stop" }).click();
  await code.row(/Run 3.*cancelled/).waitFor();
  await until("the model's call is dropped", () => model.waiting.length === 0);

  await code.lens("Resume").click();
  await until("the run waits for the model", () => model.waiting.length === 1);
  await code.progress("generating").click();
  await code.respond("generating", "Cancel");
  await code.row(/Run 4.*cancelled/).waitFor();
  await until("the model's call is dropped", () => model.waiting.length === 0);
});

step("an unproven result is offered, previewed and applied to a file with CRLF and emoji", async () => {
  await code.lens("Resume").click();
  (await generation()).reply(greeted);
  await code.row(/On offer.*the met version/).waitFor();
  await code.hasText(greeting);
  await picture("offer");
  await code.respond("Met, and on offer", "Preview");
  await code.editor.locator(".modified .view-line", { hasText: "héllo" }).first().waitFor();
  await code.command("Goal: Apply");
  await code.hasText(greeted);
  await code.keyboard.press("Control+s");
  await until("the file is saved", () => read("greet é.py").includes("world"));
  assert.equal(read("greet é.py"), crlf(greeted));
});

step("an objective is shared with the team", async () => {
  await code.command("Goal: Share objective with the team…");
  await code.answer(".goals/NAME.yaml", "greeting");
  await code.tab("greeting.yaml").waitFor();
  assert.match(read(".goals/greeting.yaml"), /It greets the world/);
});

step("a team objective's command runs only once it is approved", async () => {
  await code.openFile("list.txt");
  await code.row("Approve 1 command").waitFor();
  await code.lens("Pursue").click();
  await code.dialog("$ grep -q pears list.txt").waitFor();
  await picture("trust");
  await code.dialog().getByRole("button", { name: "Cancel" }).click();

  await code.command("Goal: Pursue");
  await code.dialog("$ grep -q pears list.txt").getByRole("button", { name: "Approve" }).click();
  (await generation()).reply("apples\npears\n");
  await code.row(/Run 6.*exhausted/).waitFor();
});

step("an exhausted run resumes with more budget, and its offer survives a restart and is discarded", async () => {
  await code.respond("Not met (exhausted)", "Resume…");
  await code.answer("How many more iterations?", "2");
  await code.progress("1/2 generating").waitFor();
  (await generation()).reply("apples\npears\nfigs\n");
  (await generation()).reply("apples\npears\ndates\n");
  await code.row(/Run 7.*exhausted/).waitFor();

  const before = serverStarts();
  await code.command("Goal: Restart server");
  await until("the server starts again", () => serverStarts() > before);
  await code.row(/On offer.*the best so far/).hover();
  await picture("exhausted");
  await code
    .row(/On offer.*the best so far/)
    .getByRole("button", { name: "Discard" })
    .click();
  await code.row("On offer").waitFor({ state: "detached" });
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
  await until("the run waits for the model", () => model.waiting.length === 1);
});

step("a changed setting waits for the run to end, and a bad one is explained", async () => {
  const settings = "code/Machine/settings.json";
  const changed = { ...JSON.parse(read(join(home, settings))), "goal.judge.baseUrl": "nowhere" };
  writeFiles(home, { [settings]: JSON.stringify(changed) });
  await code.dismiss("the new settings take effect when the run ends");
  (await generation()).reply(fixed);
  await code.hasText(fixed);
  await code.see("judge.base_url must be an http or https address");
  await picture("bad-setting");
  await code.respond("the server did not start", "Show log");
  await code.page.locator(".panel .view-line", { hasText: "judge.base_url" }).first().waitFor();
});

step("the workspace chose neither the binary nor the endpoint", () => {
  assert.equal(existsSync(join(home, "planted-ran")), false);
  assert.deepEqual(
    model.requests.filter(({ url }) => url.startsWith("/planted")),
    [],
  );
});

step("the installed extension holds the schema that it registers", () => {
  const [{ location }] = JSON.parse(read(join(home, "code/extensions/extensions.json")));
  const { contributes } = JSON.parse(read(join(location.path, "package.json")));
  assert.equal(JSON.parse(read(join(location.path, contributes.yamlValidation[0].url))).title, "goal-lsp objective");
});
