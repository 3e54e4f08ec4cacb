import * as vscode from "vscode";
import { fileName } from "./candidates";
import { type Buttons, offer } from "./messages";
import type { Finished } from "./protocol";

/** Says how a run ended, with buttons for what the user is likely to want next. */
export function announce({ uri, applied, offered, message, report }: Finished): Promise<void> {
  const { run, outcome } = report;
  const command = (id: string) => () => vscode.commands.executeCommand(`goal.ui.${id}`, { uri, run });
  if (report.problem === "no_model") {
    const setUpAndGoOn = async () => {
      if (await vscode.commands.executeCommand("goal.ui.setUpModel")) {
        await vscode.commands.executeCommand("goal.resume", { uri });
      }
    };
    return offer("warning", message, { "Set up model": setUpAndGoOn });
  }

  const buttons: Buttons = {};
  if (offered) {
    buttons.Preview = command("preview");
    buttons.Apply = command("apply");
  } else if (applied) {
    buttons["Show change"] = command("preview");
  }
  if (outcome === "exhausted" || outcome === "stalled") {
    buttons["Resume…"] = command("resume");
  }
  if (report.iterations.length > 0) {
    buttons.Report = command("report");
  }
  const severity = outcome === "failed" ? "error" : outcome === "met" || outcome === "cancelled" ? "info" : "warning";
  return offer(severity, `${fileName(uri)} · ${message}`, buttons);
}
