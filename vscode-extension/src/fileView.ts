import * as path from "node:path";
import * as vscode from "vscode";
import type { CurrentFile, Standing } from "./current";
import { widenTitle } from "./outcome";
import type { Criterion, Finding, Objective, Report, Status, Verdict } from "./protocol";
import { isRunning } from "./protocol";
import { doubtful, failed, icon, lines, mistakeRow, muted, open, passed, type Row, Tree } from "./rows";
import { candidate, fileRows, runRow } from "./runRows";
import { fileName } from "./sides";

const maxFindings = 20;

const verdictIcons: Record<Verdict, vscode.ThemeIcon> = {
  met: icon("pass", passed),
  unmet: icon("error", failed),
  unknown: icon("question", doubtful),
  skipped: icon("circle-slash"),
};

/** The file's section of the Goals view: the current file's offer, objectives, notes and runs. */
export function registerFileView(current: CurrentFile): vscode.Disposable {
  const tree = new Tree("goal.view");
  const following = current.onDidChange((standing) => {
    tree.view.title = standing ? fileName(standing.uri) : "Current file";
    tree.view.message = standing && "error" in standing ? standing.error : undefined;
    tree.show(standing && "status" in standing ? rowsOf(standing) : []);
  });
  return vscode.Disposable.from(tree.view, following);
}

function rowsOf({ uri, status, runs }: Extract<Standing, { status: Status }>): Row[] {
  const rows = [
    ...attentionRows(uri, status, runs),
    ...status.objectives.map((objective) => objectiveRow(uri, status, objective)),
    ...status.notes.map((note, i) => ({
      id: `note ${i}`,
      label: note,
      description: "note",
      iconPath: icon("comment"),
    })),
  ];
  if (rows.length === 0 && runs.length > 0) {
    const command = { title: "Set an objective", command: "goal.prompt" };
    rows.push({ id: "set", label: "Set an objective…", iconPath: icon("add"), command });
  }
  return [...rows, ...runs.map((report, i) => runRow(uri, status, report, i === 0))];
}

/** What waits for the user. */
function attentionRows(uri: string, status: Status, runs: Report[]): Row[] {
  const { broken, unapproved, offer, last_run: last, objectives } = status;
  const rows = broken.map(mistakeRow);
  if (unapproved.length > 0) {
    rows.push({
      id: "approve",
      label: "Approve commands…",
      iconPath: icon("shield", doubtful),
      command: { title: "Approve", command: "goal.ui.trust" },
    });
  }
  if (offer) {
    const what = offer.last ? "the last attempt" : offer.outcome === "met" ? "the met version" : "the best so far";
    const target = { uri, run: offer.run, iteration: offer.iteration };
    const attempt = runs.find(({ run }) => run === offer.run)?.iterations.find(({ n }) => n === offer.iteration);
    rows.push({
      ...candidate(target),
      id: "offer",
      label: "Ready to review",
      description: what,
      tooltip: `Run ${offer.run}, attempt ${offer.iteration}`,
      iconPath: icon("diff", "charts.blue"),
      contextValue: "offer",
      children: fileRows("offer", status, attempt?.files, target),
    });
  }
  // A reload takes the run's notification with it, so the cause and the way on are here too.
  if (objectives.length > 0 && last?.needs?.length) {
    rows.push({
      id: "widen",
      label: widenTitle(last.needs),
      tooltip: lines(`Run ${last.run} goes on, and may also change:`, ...last.needs),
      iconPath: icon("unlock", doubtful),
      command: { title: "Widen", command: "goal.resume", arguments: [{ uri, edit: last.needs }] },
    });
  }
  if (objectives.length > 0 && (last?.outcome === "cancelled" || last?.outcome === "interrupted")) {
    rows.push({
      id: "resume",
      label: "Resume",
      description: last.detail,
      tooltip: `Run ${last.run}: ${last.detail}`,
      iconPath: icon("debug-continue"),
      command: { title: "Resume", command: "goal.resume", arguments: [{ uri }] },
    });
  }
  return rows;
}

function objectiveRow(uri: string, status: Status, objective: Objective): Row {
  const personal = objective.name === "personal";
  return {
    id: `objective ${objective.name}`,
    label: objective.title,
    description: personal && isRunning(status) ? undefined : objective.state,
    tooltip: lines(objective.title, `It applies because ${objective.why}.`),
    iconPath: icon(personal ? "target" : "organization"),
    contextValue: personal ? "personal" : "team",
    target: { uri, pursue: objective.name },
    children: objective.criteria.map((criterion) => criterionRow(uri, status, criterion)),
  };
}

function criterionRow(uri: string, status: Status, { id, label }: Criterion): Row {
  const result = status.verdicts.find((verdict) => verdict.id === id);
  const row = { id: `criterion ${id}`, label, iconPath: icon("circle-large-outline") };
  if (!result) {
    return { ...row, description: "not checked yet" };
  }
  const description = `${result.summary}${result.stale ? " (stale)" : ""}`;
  const tooltip = lines(label, description, result.detail);
  if (!result.needed && result.verdict !== "met") {
    return { ...row, description: "not needed", tooltip };
  }
  // The reason stands in for findings, so that an unmet criterion always says why.
  const why = result.findings.length ? result.findings : [{ line: 0, message: result.detail }];
  const shown = result.verdict === "met" ? [] : why.filter(({ message }) => message).slice(0, maxFindings);
  const mark = verdictIcons[result.verdict];
  return {
    ...row,
    description,
    tooltip,
    iconPath: result.stale ? icon(mark.id, muted) : mark,
    children: shown.map((finding, i) => ({ id: `finding ${id} ${i}`, ...findingRow(uri, status, finding) })),
  };
}

function findingRow(uri: string, status: Status, { file = status.file, line, message }: Finding): vscode.TreeItem {
  const row = { label: message, iconPath: icon("dash") };
  if (line === 0) {
    return row;
  }
  const place = vscode.Uri.joinPath(vscode.Uri.parse(uri), path.posix.relative(`/${status.file}`, `/${file}`));
  return { ...row, description: `${path.posix.basename(file)}:${line}`, command: open(place, line) };
}
