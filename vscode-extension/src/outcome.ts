import * as vscode from "vscode";
import { fileName } from "./candidates";
import { offer } from "./messages";
import type { Finished, NextStep } from "./protocol";

/** Says how a run ended, with a button for each step that the server suggests. */
export function announce({ uri, message, next, report }: Finished): Promise<void> {
  const { run, outcome } = report;
  const command = (id: string) => () => vscode.commands.executeCommand(`goal.ui.${id}`, { uri, run });
  const goOn = () => vscode.commands.executeCommand("goal.resume", { uri });
  const setUpAndGoOn = async () => (await vscode.commands.executeCommand("goal.ui.setUpModel")) && goOn();
  const steps: Record<NextStep, [string, () => unknown]> = {
    preview: ["Preview", command("preview")],
    apply: ["Apply", command("apply")],
    show_change: ["Show change", command("preview")],
    // A run that was stopped did not lack budget, so nothing is asked.
    resume: outcome === "cancelled" ? ["Resume", goOn] : ["Resume…", command("resume")],
    retry: ["Retry", goOn],
    set_up_model: ["Set up model", setUpAndGoOn],
    report: ["Report", command("report")],
  };
  // The setting goal.serverPath may name a server that knows other steps.
  const buttons = Object.fromEntries((next ?? []).filter((step) => step in steps).map((step) => steps[step]));
  const isFault = outcome === "failed" && report.problem !== "no_model";
  const severity = isFault ? "error" : outcome === "met" || outcome === "cancelled" ? "info" : "warning";
  return offer(severity, `${fileName(uri)} · ${message}`, buttons);
}
