// The window, the project and the model that the steps share.
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { CodeServer, until, writeFiles } from "./codeServer.mjs";
import { ScriptedModel } from "./model.mjs";
import { launchBrowser, Workbench } from "./workbench.mjs";

export const home = realpathSync(mkdtempSync(join(tmpdir(), "goal-vscode-")));
export const project = join(home, "project");
export const read = (name) => readFileSync(resolve(project, name), "utf8");
const example = (name) => readFileSync(new URL(`../../examples/factorial/${name}`, import.meta.url), "utf8");

export const broken = example("factorial.py");
export const greeting = '# unfinished\ndef greet():\n    return "😀 hello 😀"\n';
export const fixed = broken.replace("return 0", "return 1");
export const crlf = (text) => text.replaceAll("\n", "\r\n");

export const model = new ScriptedModel();
const codeServer = new CodeServer();
let browser;
export let code;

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
    ".goals/shell.yaml": "files: '*.sh'\ncriteria: [{run: sh -n planted.sh}]\n",
    ".goals/notes.yaml": "files: NOTES\ncriteria: [{run: test -s NOTES}]\n",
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
export function step(name, body) {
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

export async function picture(name) {
  if (process.env.GOAL_SCREENSHOTS) {
    await code.page.screenshot({ path: join(process.env.GOAL_SCREENSHOTS, `${name}.png`) });
  }
}

export function serverStarts() {
  const logs = join(home, "code/logs");
  const ours = readdirSync(logs, { recursive: true }).filter((name) => name.endsWith("Goal.log"));
  return ours.flatMap((name) => read(join(logs, name)).match(/Starting/g) ?? []).length;
}

/** Changes the user's settings, as an edit of their file does. */
export function configure(settings) {
  const file = "code/Machine/settings.json";
  writeFiles(home, { [file]: JSON.stringify({ ...JSON.parse(read(join(home, file))), ...settings }) });
}

export async function generation() {
  await until("the model is asked for a candidate", () => model.waiting.length > 0);
  return model.waiting.shift();
}
