// A coding agent as the generator. It is a script that prints Claude Code's events.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./codeServer.mjs";
import { key } from "./model.mjs";
import { code, generation, home, model, picture, project, read, step } from "./window.mjs";

const claude = readFileSync(new URL("../../scripts/scripted-claude.sh", import.meta.url), "utf8");
const putAgentIn = (state) => writeFiles(home, { ".claude/state": state });
const saved = () => JSON.parse(read(join(home, "code/Machine/settings.json")));

step("Set up model offers an installed agent first, and saves it once it is logged in", async () => {
  writeFiles(home, { "bin/claude": claude });
  putAgentIn("logged_out");
  await code.command("Goal: Set up model");
  await code.prompt("Ollama").waitFor();
  const offered = await code.page.locator(".quick-input-list .monaco-list-row").allInnerTexts();
  assert.match(offered[0], /Claude Code.*its own login/s);
  assert.match(offered[1], /OpenAI/);
  await picture("agent-set-up");
  await code.pick("Claude Code");
  await code.dialog("Not logged in").waitFor();
  await picture("agent-set-up-logged-out");
  putAgentIn("");
  await code.dialog().getByRole("button", { name: "Try again" }).click();
  await code.dismiss("Claude Code answered");
  assert.deepEqual(saved(), { "goal.agent": "claude" });
});

step("a spent quota is told in the agent's words, and the retry shows its activity as text", async () => {
  writeFiles(project, { "task.txt": "start\n", ".goals/task.yaml": "files: task.txt\ncriteria: [{match: done}]\n" });
  putAgentIn("out_of_quota");
  await code.openFile("task.txt");
  await code.command("Goal: Fix with model");
  await code.see("exceed your account's rate limit");
  await picture("agent-quota");
  putAgentIn("held");
  await code.respond("exceed your account's rate limit", "Retry");

  const activity = /echo \$\W?\(zap\) %\{6\*7\} \[a\] ?\(command:b\)/;
  await code.progress(activity).waitFor();
  await code.row(activity).waitFor();
  await picture("agent-working");
  await code.progress().click();
  await code.see(activity);
  assert.equal(await code.toast(activity).getByRole("link").count(), 0);
  await picture("agent-notification");
  putAgentIn("");
  await code.dismiss("task.txt · Met");
});

step("a missing agent offers Set up model, where an endpoint takes its place", async () => {
  rmSync(join(home, "bin/claude"));
  await code.command("Goal: Discard");
  await code.command("Goal: Fix with model");
  await code.see(/task\.txt.*Claude Code/);
  await picture("agent-missing");
  await code.respond(/task\.txt.*Claude Code/, "Set up model");
  await code.pick("Another OpenAI-compatible server…");
  await code.answer("The API's address", `${model.origin}/v1`);
  await code.answer("API key", key);
  await code.pick("scripted-large");
  (await generation()).reply("done\n");
  await code.dismiss("task.txt · Met");
  assert.deepEqual(saved(), { "goal.baseUrl": `${model.origin}/v1`, "goal.model": "scripted-large" });
});
