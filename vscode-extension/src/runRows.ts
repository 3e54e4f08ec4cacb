import type * as vscode from "vscode";
import { count } from "./messages";
import type { FileChange, Iteration, Outcome, Report, Status, Target } from "./protocol";
import { changeIcons, doubtful, failed, icon, lines, muted, passed, type Row } from "./rows";

const outcomeIcons: Record<Outcome, vscode.ThemeIcon> = {
  running: icon("loading~spin"),
  met: icon("pass-filled", passed),
  blocked: icon("circle-slash", doubtful),
  exhausted: icon("debug-pause", doubtful),
  stalled: icon("debug-pause", doubtful),
  cancelled: icon("debug-stop", muted),
  interrupted: icon("debug-disconnect", muted),
  failed: icon("error", failed),
};

/** A run of the current file, with its attempts. */
export function runRow(uri: string, status: Status, report: Report, newest: boolean): Row {
  const { run, outcome, title, usage, iterations } = report;
  const tokens = usage.prompt_tokens + usage.completion_tokens;
  const activity = outcome === "running" ? status.progress?.activity : undefined;
  const spent = `${count(usage.calls, "call")}, ${count(tokens, "token")}, ${(report.duration_ms / 1000).toFixed(1)} s`;
  return {
    id: `run ${run}`,
    label: `Run ${run}`,
    description: activity || (tokens > 0 ? `${title} · ${count(tokens, "token")}` : title),
    tooltip: lines(activity, report.detail, ...report.notes, spent),
    iconPath: outcomeIcons[outcome],
    contextValue: "run",
    target: { uri, run },
    folded: !newest,
    children: iterations.map((iteration) => iterationRow({ uri, run }, status, iteration)),
  };
}

function iterationRow(run: Target, status: Status, iteration: Iteration): Row {
  const { n, decision, summary, review, flags, files, has_text: hasText } = iteration;
  const id = `iteration ${run.run} ${n}`;
  const target = hasText ? { ...run, iteration: n } : undefined;
  return {
    ...(target && { ...candidate(target), contextValue: "iteration" }),
    id,
    label: `Attempt ${n}`,
    description: [decision, summary].filter(Boolean).join(" · "),
    tooltip: lines(summary, ...flags, review && `Review: ${review}`),
    iconPath: decision === "kept" ? icon("check", passed) : icon("close"),
    folded: decision !== "kept",
    children: fileRows(id, status, files, target),
  };
}

/** Lists an attempt's files, unless it changed the current file alone. */
export function fileRows(parent: string, status: Status, files: FileChange[] = [], target?: Target): Row[] {
  if (files.every(({ file }) => file === status.file)) {
    return [];
  }
  return files.map(({ file, change }) => ({
    ...(target && candidate({ ...target, first: file })),
    id: `${parent} ${file}`,
    label: file,
    description: change,
    iconPath: changeIcons[change],
  }));
}

export function candidate(target: Target): Partial<Row> {
  return { target, command: { title: "Preview", command: "goal.ui.preview", arguments: [target] } };
}
