import * as vscode from "vscode";
import { count, offer } from "./messages";
import type { Finished, NextStep } from "./protocol";
import { fileName } from "./sides";

/** Says how a run ended, with a button for each step that the server suggests. */
export function announce({ uri, message, next, report }: Finished): Promise<void> {
  const { run, outcome, files, needs = [] } = report;
  const command = (id: string) => () => vscode.commands.executeCommand(`goal.ui.${id}`, { uri, run });
  const goOn = () => vscode.commands.executeCommand("goal.resume", { uri });
  const widen = () => vscode.commands.executeCommand("goal.resume", { uri, edit: needs });
  const setUpAndGoOn = async () => (await vscode.commands.executeCommand("goal.ui.setUpModel")) && goOn();
  const steps: Record<NextStep, [string, () => unknown]> = {
    preview: [files.length > 1 ? `Review ${files.length} files` : "Preview", command("preview")],
    apply: [files.length > 1 ? "Apply all" : "Apply", command("apply")],
    show_change: ["Show change", command("preview")],
    widen: [widenTitle(needs), widen],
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

export function widenTitle(needs: string[]): string {
  return `Let it change ${needs.length === 1 ? needs[0] : count(needs.length, "other file")}`;
}
