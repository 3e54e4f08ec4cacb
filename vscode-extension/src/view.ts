import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { fileName } from "./candidates";
import type { CurrentFile, Standing } from "./current";
import { count } from "./messages";
import type { Criterion, Finding, Iteration, Objective, Outcome, Report, Status, Target, Verdict } from "./protocol";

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
    ...attentionRows(uri, status),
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
  return [...rows, ...runs.map((report, i) => runRow(uri, report, i === 0))];
}

/** What waits for the user. */
function attentionRows(uri: string, { mistakes, unapproved, offer }: Status): Row[] {
  const rows: Row[] = mistakes.map((label, i) => ({ id: `mistake ${i}`, label, iconPath: icon("error", failed) }));
  if (unapproved.length > 0) {
    rows.push({
      id: "trust",
      label: `Approve ${count(unapproved.length, "command")}…`,
      iconPath: icon("shield", doubtful),
      command: { title: "Approve", command: "goal.ui.trust" },
    });
  }
  if (offer) {
    const what = offer.last ? "the last candidate" : offer.outcome === "met" ? "the met version" : "the best so far";
    rows.push({
      ...candidate({ uri, run: offer.run, iteration: offer.iteration }),
      id: "offer",
      label: "On offer",
      description: what,
      tooltip: `Run ${offer.run}, iteration ${offer.iteration}`,
      iconPath: icon("diff", "charts.blue"),
      contextValue: "offer",
    });
  }
  return rows;
}

function objectiveRow(uri: string, status: Status, objective: Objective): Row {
  const personal = objective.name === "personal";
  return {
    id: `objective ${objective.name}`,
    label: personal ? "Your objective" : objective.name,
    description: personal ? objective.status : objective.pursued ? "team" : "team, guarded",
    tooltip: lines(objective.objective, objective.reason, `It applies because ${objective.why}.`),
    iconPath: icon(personal ? "target" : "organization"),
    contextValue: personal ? "personal" : "team",
    target: { uri, pursue: objective.name },
    children: objective.criteria.map((criterion) => criterionRow(uri, status, criterion)),
  };
}

function criterionRow(uri: string, status: Status, { id, kind, text }: Criterion): Row {
  const result = status.verdicts.find((verdict) => verdict.id === id);
  const mark = result ? verdictIcons[result.verdict] : icon("circle-large-outline");
  const remarks = [
    result ? result.verdict : "not evaluated",
    result?.verdict === "met" && (kind === "judge" || kind === "improve") && "judged",
    result?.blind && "blind",
    result?.stale && "stale",
  ];
  const description = remarks.filter(Boolean).join(", ");
  // The reason stands in for findings, so that an unmet criterion always says why.
  const why = result?.findings.length ? result.findings : [{ line: 0, message: result?.reason ?? "" }];
  const shown = result && result.verdict !== "met" ? why.filter(({ message }) => message).slice(0, maxFindings) : [];
  return {
    id: `criterion ${id}`,
    label: text,
    description,
    tooltip: lines(text, `${id}: ${description}`, result?.reason),
    iconPath: result?.stale ? icon(mark.id, muted) : mark,
    children: shown.map((finding, i) => ({ id: `finding ${id} ${i}`, ...findingRow(uri, status, finding) })),
  };
}

function findingRow(uri: string, status: Status, { file = status.file, line, message }: Finding): vscode.TreeItem {
  const row = { label: message, iconPath: icon("dash") };
  if (line === 0) {
    return row;
  }
  const place = vscode.Uri.joinPath(vscode.Uri.parse(uri), path.posix.relative(`/${status.file}`, `/${file}`));
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return {
    ...row,
    description: `${path.posix.basename(file)}:${line}`,
    command: { title: "Open", command: "vscode.open", arguments: [place, { selection }] },
  };
}

function runRow(uri: string, report: Report, newest: boolean): Row {
  const { run, outcome, usage, iterations } = report;
  const tokens = usage.prompt_tokens + usage.completion_tokens;
  const result = outcome === "met" ? `met, ${report.proven ? "proven" : "not proven"}` : outcome;
  const spent = `${count(usage.calls, "call")}, ${count(tokens, "token")}, ${(report.duration_ms / 1000).toFixed(1)} s`;
  return {
    id: `run ${run}`,
    label: `Run ${run}`,
    description: tokens > 0 ? `${result} · ${count(tokens, "token")}` : result,
    tooltip: lines(report.reason, report.basis, ...report.warnings, spent),
    iconPath: outcomeIcons[outcome],
    contextValue: "run",
    target: { uri, run },
    folded: !newest,
    children: iterations.map((iteration) => iterationRow({ uri, run }, iteration)),
  };
}

function iterationRow(run: Target, { n, decision, reason, review, flags }: Iteration): Row {
  return {
    ...candidate({ ...run, iteration: n }),
    id: `iteration ${run.run} ${n}`,
    label: `${n}. ${decision}`,
    description: reason,
    tooltip: lines(reason, ...flags, review && `Review: ${review}`),
    iconPath: decision === "kept" ? icon("check", passed) : icon("close"),
    contextValue: "iteration",
  };
}

function candidate(target: Target): Partial<Row> {
  return { target, command: { title: "Preview", command: "goal.ui.preview", arguments: [target] } };
}

function lines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
