// The window, the project and the model that the steps share.
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { CodeServer, until, writeFiles } from "./codeServer.mjs";
import { key, ScriptedModel } from "./model.mjs";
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

/** A new user has trusted no folder and set up no model. Any other has, and is looking at the Goals view. */
async function open({ newUser }) {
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
      "goal.agentCommand": join(project, "planted.sh"),
      "goal.apply": "met",
    }),
  });
  const env = { OPENAI_BASE_URL: `${model.origin}/empty/v1`, OLLAMA_HOST: model.origin };
  const settings = { "security.workspace.trust.enabled": newUser };
  if (!newUser) {
    const chosen = { "goal.baseUrl": `${model.origin}/v1`, "goal.model": "scripted-large", "goal.apiKeyEnv": "KEY" };
    writeFiles(home, { "code/Machine/settings.json": JSON.stringify(chosen) });
    env.KEY = key;
  }
  const vsix = resolve(process.env.GOAL_VSIX);
  [browser] = await Promise.all([launchBrowser(), codeServer.start({ home, vsix, env, settings })]);
  code = await Workbench.open(browser, codeServer.url, project);
  if (!newUser) {
    await code.openFile("factorial.py");
    await code.showGoals();
  }
}

after(async () => {
  codeServer.stop();
  model.stop();
  await browser?.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.exit(1));
}

const only = new RegExp(process.env.ONLY ?? "");
let part;
let opened;
let failed = false;

/** Adds the steps of a file, and returns how many of them ONLY picks. */
export async function addSteps(name) {
  part = { name, picked: 0 };
  await import(`./${name}.mjs`);
  return part.picked;
}

/** Each step builds on the last, so after a failure the rest are not tried. */
export function step(title, body) {
  const name = `${part.name}: ${title}`;
  if (!only.test(name)) {
    return;
  }
  part.picked++;
  const newUser = part.name === "firstUse";
  test(name, async (t) => {
    if (failed) {
      return t.skip("an earlier step failed");
    }
    try {
      opened ??= open({ newUser });
      await opened;
      await body();
    } catch (error) {
      failed = true;
      const path = join(tmpdir(), "goal-vscode-failure.png");
      await code?.page.screenshot({ path });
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

const onDisk = (name) => (existsSync(join(project, name)) ? read(name) : null);
export const diskHas = (files) =>
  until(`the disk has ${JSON.stringify(files)}`, () =>
    Object.keys(files).every((name) => onDisk(name) === files[name]),
  );

export function runFromLens(text) {
  return code.clickLens(text, () => model.waiting.length > 0);
}

export async function generation() {
  await until("the model is asked for a candidate", () => model.waiting.length > 0);
  return model.waiting.shift();
}
