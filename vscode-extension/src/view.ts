import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { CurrentFile, Standing } from "./current";
import { count } from "./messages";
import { widenTitle } from "./outcome";
import type {
  Criterion,
  FileChange,
  Finding,
  Iteration,
  Mistake,
  Objective,
  Outcome,
  Report,
  Status,
  Target,
  Verdict,
} from "./protocol";
import { isRunning } from "./protocol";
import { fileName } from "./sides";

/** A row of the Goals view. Its texts are plain strings, never Markdown: models and repositories write them. */
export interface Row extends vscode.TreeItem {
  id: string;
  /** What the row's buttons act on. */
  target?: Target;
  children?: Row[];
  folded?: boolean;
}

const maxFindings = 20;
const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const icon = (id: string, color?: string) => new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);
const passed = "testing.iconPassed";
const failed = "testing.iconFailed";
const muted = "descriptionForeground";
const doubtful = "list.warningForeground";

const verdictIcons: Record<Verdict, vscode.ThemeIcon> = {
  met: icon("pass", passed),
  unmet: icon("error", failed),
  unknown: icon("question", doubtful),
  skipped: icon("circle-slash"),
};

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

const changeIcons: Record<FileChange["change"], vscode.ThemeIcon> = {
  added: icon("diff-added", passed),
  modified: icon("diff-modified"),
  deleted: icon("diff-removed", failed),
};

/** The Goals view: the current file's offer, objectives, notes and runs. */
export function registerView(current: CurrentFile): vscode.Disposable {
  let rows: Row[] = [];
  const changes = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>("goal.view", {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getChildren: (row) => (row ? row.children : rows),
      getTreeItem: treeItem,
    },
  });
  const following = current.onDidChange((standing) => {
    view.title = standing ? fileName(standing.uri) : "Goals";
    view.message = standing && "error" in standing ? standing.error : undefined;
    const next = standing && "status" in standing ? rowsOf(standing) : [];
    // A redraw closes the tooltip that the user may be reading.
    if (!isDeepStrictEqual(next, rows)) {
      rows = next;
      changes.fire();
    }
  });
  return vscode.Disposable.from(view, following);
}

/** VS Code remembers by id whether a row is open, so a row that gains children or folds takes a new id. */
function treeItem(row: Row): vscode.TreeItem {
  const collapsibleState = !row.children?.length ? None : row.folded ? Collapsed : Expanded;
  return { ...row, id: `${row.id} ${collapsibleState}`, collapsibleState };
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

function mistakeRow({ path: file, uri, line, column, message }: Mistake, i: number): Row {
  return {
    id: `mistake ${i}`,
    label: `${path.posix.basename(file)}${line ? `:${line}` : ""}`,
    description: message,
    tooltip: lines(file, message),
    iconPath: icon("error", failed),
    command: open(vscode.Uri.parse(uri), line, column),
  };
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

/** Lines and columns count from 1, and 0 stands for the start. */
function open(file: vscode.Uri, line: number, column = 0): vscode.Command {
  const at = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
  return { title: "Open", command: "vscode.open", arguments: [file, { selection: new vscode.Range(at, at) }] };
}

function runRow(uri: string, status: Status, report: Report, newest: boolean): Row {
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
function fileRows(parent: string, status: Status, files: FileChange[] = [], target?: Target): Row[] {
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

function candidate(target: Target): Partial<Row> {
  return { target, command: { title: "Preview", command: "goal.ui.preview", arguments: [target] } };
}

function lines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
