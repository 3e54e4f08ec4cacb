// A team's backlog, from its first marks to the applied fix, with no terminal.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "./codeServer.mjs";
import { code, diskHas, generation, model, picture, project, step } from "./window.mjs";

const job = (name) => `def ${name}(task):\n    try:\n        task.run()\n    except:\n        task.retry()\n`;
const mended = (name) => job(name).replace("except:", "except OSError:");
const jobs = (text, ...names) => Object.fromEntries(names.map((name) => [`jobs/${name}.py`, text(name)]));
const objective = `files: jobs/*.py
criteria:
  - {id: bare, forbid: "except:"}
  - {id: compiles, run: python3 -m compileall -q jobs}
budget: {iterations: 1}
`;

const row = (text) => code.repositoryRow(text);
const mark = (name) => code.problem(`${name}.py`);
const gone = { state: "detached" };
const review = () => code.page.locator(".tab", { hasText: "Goal: Fix all" });
const leftOut = () => code.added(/Left\sout/);

async function agreeToSpend() {
  await code
    .dialog(/4 files.*at most/)
    .getByRole("button", { name: "Fix" })
    .click();
  await until("a run waits for the model", () => model.waiting.length > 0);
}

/** VS Code drops a click that comes during a redraw, which then puts the box back. */
function tick(name, kept) {
  const offered = (state) => row(new RegExp(`${name}\\.py.*(${state})`));
  const box = offered("modified|left out").getByRole("checkbox");
  return until(`${name} is ${kept ? "kept" : "left out"}`, async () => {
    if ((await box.isChecked()) !== kept) {
      await box.click();
    }
    return offered(kept ? "modified" : "left out").isVisible();
  });
}

step("files that are not open are marked, and a mark follows its file on the disk", async () => {
  await code.saveAll();
  await code.command("View: Close All Editors");
  // The earlier steps' objectives would crowd the view, and one of them is broken.
  for (const folder of [".goals", "sub"]) {
    rmSync(join(project, folder), { recursive: true, force: true });
  }
  writeFiles(project, {
    ".goals/no-bare-except.yaml": objective,
    ...jobs(job, "backup", "index", "legacy", "mail"),
    ...jobs(mended, "sync"),
  });
  await row(/no-bare-except.*4 findings in 4 files/).waitFor();
  await code.command("Problems: Focus on Problems View");
  await mark("index").waitFor();
  await picture("backlog-marks");

  writeFiles(project, { ...jobs(mended, "index"), ...jobs(job, "sync") });
  await mark("index").waitFor(gone);
  await mark("sync").waitFor();
  await code.keyboard.press("Control+j");
  await row("sync.py").click();
  await code.tab("sync.py").waitFor();
  await code.page.locator('[id="status.editor.selection"]', { hasText: "Ln 4," }).waitFor();
});

step("the lens of an objective asks for approval and names the cost, and the batch can be stopped", async () => {
  await row("no-bare-except").click();
  await code.tab("no-bare-except.yaml").waitFor();
  await code.clickLens("Fix all", () => code.dialog().isVisible());
  await code.dialog("compileall").getByRole("button", { name: "Approve" }).click();
  await code.dialog("at most").waitFor();
  await picture("backlog-cost");
  await agreeToSpend();
  await row(/backup\.py.*generating/).waitFor();
  await picture("backlog-live");
  await code.rowButton(row("Fixing"), "Stop");
  await row(/Stopped before it was done.*4 files/).waitFor();
  await until("the model's calls are dropped", () => model.waiting.length === 0);
  await picture("backlog-stopped");
});

step("Fix all ends in one diff", async () => {
  await code.rowButton(row("no-bare-except"), "Fix all");
  await agreeToSpend();
  for (let answered = 0; answered < 4; answered++) {
    const call = await generation();
    // A prompt may show other files' diffs as examples, where a line does not start with def.
    const [, name] = call.prompt.match(/^def (\w+)/m);
    name === "legacy" ? call.say("BLOCKED: nothing says which errors it may ignore") : call.reply(mended(name));
  }
  await code.see("3 of 4 files");
  await picture("backlog-fixed");
  await code.respond("3 of 4 files", "Review");
  await code.diffLists("backup.py", "mail.py", "sync.py");
});

step("a file is left out and taken back in, Apply changes only the others, and what is left says why", async () => {
  await tick("backup", false);
  await leftOut().waitFor();
  await tick("backup", true);
  await leftOut().waitFor(gone);
  await code.titleButton("Choose files…").click();
  await code.pick("jobs/mail.py");
  await picture("backlog-choose");
  await code.prompt("Files to apply").getByRole("button", { name: "OK" }).click();
  await row(/Ready to review.*2 of 3 files/).waitFor();
  await leftOut().waitFor();
  await picture("backlog-review");
  await diskHas(jobs(job, "backup", "mail", "sync"));

  await code.titleButton("Apply").click();
  await diskHas({ ...jobs(mended, "backup", "sync"), ...jobs(job, "mail", "legacy") });
  await review().waitFor(gone);
  await row("Ready to review").waitFor(gone);
  await row(/no-bare-except.*2 findings in 2 files/).waitFor();
  await code.page.locator('[id="status.problems"]', { hasText: /^\s*0\s+2\s*$/ }).waitFor();
  await code.page.locator(".tab", { hasText: "sync.py" }).waitFor(gone);
  await row(/Blocked.*1 file/).waitFor();
  await row(/legacy\.py.*nothing says which errors/).waitFor();
  await picture("backlog-applied");
});

step("Check workspace runs the commands too, and the batch has a report", async () => {
  await code.command("Goal: Check workspace");
  await code.dismiss(/2 findings in 2 files/);
  await code.rowButton(row("Last Fix all"), "Open the report");
  const page = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  assert.match(await page.locator("body", { hasText: "legacy.py" }).innerText(), /nothing says which errors/);
  await picture("backlog-report");
});
