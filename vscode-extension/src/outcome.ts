import * as vscode from "vscode";
import { type Buttons, count, offer } from "./messages";
import type { Argument, Finished, NextStep } from "./protocol";
import { fileName } from "./sides";
import type { BatchStep, Fixed } from "./workspaceProtocol";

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
  const isFault = outcome === "failed" && report.problem !== "no_model";
  const severity = isFault ? "error" : outcome === "met" || outcome === "cancelled" ? "info" : "warning";
  return offer(severity, `${fileName(uri)} · ${message}`, buttonsFor(next, steps));
}

/** Says how a batch ended. `asked` is the argument that started it. */
export function announceBatch({ root, run, message, next, report, error }: Fixed, asked: Argument): Promise<void> {
  const command = (id: string) => () => vscode.commands.executeCommand(`goal.ui.${id}`, { uri: root, run });
  const again = (more?: object) => vscode.commands.executeCommand("goal.fixWorkspace", { ...asked, ...more });
  const steps: Record<BatchStep, [string, () => unknown]> = {
    preview: ["Review", command("previewBatch")],
    apply: ["Apply", command("applyBatch")],
    retry: ["Retry", () => again({ retry: true })],
    set_up_model: ["Set up model", async () => (await vscode.commands.executeCommand("goal.ui.setUpModel")) && again()],
    report: ["Report", command("reportBatch")],
  };
  const isFault = error || (report.problem && report.problem !== "no_model");
  const fellShort = report.problem || (report.summary.left > 0 && !report.stopped);
  return offer(isFault ? "error" : fellShort ? "warning" : "info", message, buttonsFor(next, steps));
}

/** The setting goal.serverPath may name a server that knows other steps. */
function buttonsFor<Step extends string>(next: Step[] | null, steps: Record<Step, [string, () => unknown]>): Buttons {
  return Object.fromEntries((next ?? []).filter((step) => step in steps).map((step) => steps[step]));
}

export function widenTitle(needs: string[]): string {
  return `Let it change ${needs.length === 1 ? needs[0] : count(needs.length, "other file")}`;
}
