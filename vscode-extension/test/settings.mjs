// What the settings may and may not do. These steps come last, since they leave the server stopped.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./codeServer.mjs";
import { code, configure, generation, home, model, picture, project, read, step } from "./window.mjs";

step("a changed setting waits for the run to end, and a bad one is explained", async () => {
  writeFiles(project, { "late.txt": "early\n", ".goals/late.yaml": "files: late.txt\ncriteria: [{match: late}]\n" });
  await code.openFile("late.txt");
  await code.command("Goal: Fix with model");
  const call = await generation();
  configure({ "goal.judge.baseUrl": "nowhere" });
  await code.dismiss("the new settings take effect when the run ends");
  call.reply("late\n");
  await code.see("judge.base_url must be an http or https address");
  await picture("bad-setting");
  await code.respond("the server did not start", "Show log");
  await code.page.locator(".panel .view-line", { hasText: "judge.base_url" }).first().waitFor();
});

step("the workspace chose neither the binary, the agent nor the endpoint", () => {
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
