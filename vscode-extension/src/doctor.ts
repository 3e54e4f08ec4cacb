import { execFile } from "node:child_process";
import { join } from "node:path";
import type * as vscode from "vscode";
import type { ModelChoice } from "./settings";

/** Has goal-lsp ask the choice for one word. Returns what is wrong, "" when nothing is, or undefined on a cancel. */
export function tryOut(binary: string, choice: ModelChoice, cancelled: vscode.CancellationToken) {
  const env = { ...process.env };
  const args = ["doctor", "--json", "--only", "baseUrl" in choice ? "model" : "agent"];
  if ("baseUrl" in choice) {
    Object.assign(env, { OPENAI_BASE_URL: choice.baseUrl, GOAL_MODEL: choice.model, GOAL_AGENT: "" });
    if (choice.key) {
      // The config file could name another key, so the doctor looks for it where there is none.
      Object.assign(env, { OPENAI_API_KEY: choice.key, XDG_CONFIG_HOME: join(__dirname, "none") });
    }
  } else {
    args.push("--editor-settings", JSON.stringify({ agent: choice.name }));
  }
  return new Promise<string | undefined>((resolve) => {
    // The doctor hides its working folder from an agent, so that must not be home, where the login is.
    const doctor = execFile(binary, args, { env, cwd: __dirname }, (error, stdout, stderr) => {
      resolve(cancelled.isCancellationRequested ? undefined : faultsIn(stdout, stderr || error?.message));
    });
    cancelled.onCancellationRequested(() => doctor.kill());
  });
}

function faultsIn(output: string, otherwise = "goal-lsp doctor printed no result"): string {
  try {
    const { checks }: { checks: { status: string; detail: string; mend?: string }[] } = JSON.parse(output);
    const faults = checks.filter(({ status }) => status === "fail");
    // Advice about variables is for a shell, and would mislead someone who has just typed the key and the address.
    return faults
      .map(({ detail, mend }) => {
        const forShell = /\b(OPENAI|GOAL)_[A-Z_]+/.test(`${detail} ${mend}`);
        return forShell || !mend ? detail.replace(" in OPENAI_API_KEY", "") : `${detail}: ${mend}`;
      })
      .join("\n\n");
  } catch {
    return otherwise;
  }
}
