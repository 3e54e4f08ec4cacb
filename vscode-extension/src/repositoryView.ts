import * as path from "node:path";
import * as vscode from "vscode";
import type { LeftOut } from "./leftOut";
import { count } from "./messages";
import type { Repositories, Repository } from "./repositories";
import { doubtful, icon, lines, mistakeRow, muted, open, type Row, Tree } from "./rows";
import { fileName } from "./sides";
import type { LiveRun, PastBatch, Place, TeamObjective } from "./workspaceProtocol";

/** A longer list starts folded, so that it does not push the other rows out of sight. */
const maxUnfolded = 10;
const spinner = icon("loading~spin");
const { Checked, Unchecked } = vscode.TreeItemCheckboxState;

/** The repository's section of the Goals view: what is under way, what awaits review, and what each objective finds. */
export function registerRepositoryView(repositories: Repositories, leftOut: LeftOut): vscode.Disposable {
  const tree = new Tree("goal.repository");
  const draw = () => {
    const { all, error } = repositories;
    const only = all.length === 1 ? all[0] : undefined;
    tree.view.message = error ?? only?.summary;
    tree.show(only ? rowsOf(only, leftOut) : all.map((repository) => rootRow(repository, leftOut)));
  };
  return vscode.Disposable.from(
    tree.view,
    repositories.onDidChange(draw),
    leftOut.onDidChange(draw),
    tree.view.onDidChangeCheckboxState(({ items }) => {
      for (const [{ target }, state] of items) {
        if (target?.run && target.first) {
          leftOut.mark(target.run, target.first, state === Unchecked);
        }
      }
    }),
  );
}

function rootRow(repository: Repository, leftOut: LeftOut): Row {
  const { root, summary } = repository;
  const children = rowsOf(repository, leftOut);
  return { id: root, label: fileName(root), description: summary, iconPath: icon("repo"), children };
}

function rowsOf(repository: Repository, leftOut: LeftOut): Row[] {
  const { root, broken, batch, offer, objectives, last_batch: last } = repository;
  const rows = [
    ...broken.map(mistakeRow),
    ...workRows(repository),
    ...(offer ? [offerRow(repository, offer, leftOut.of(offer.run))] : []),
    ...objectives.map((objective) => objectiveRow(root, objective)),
    ...(last && !batch ? [pastRow(root, last)] : []),
  ];
  return under(root, rows);
}

/** A file can be listed in many places, and a view takes each id once. */
function under(parent: string, rows: Row[]): Row[] {
  return rows.map((row, i) => {
    const id = `${parent} ${row.id || i}`;
    return { ...row, id, children: row.children && under(id, row.children) };
  });
}

function workRows({ root, checking, batch, live }: Repository): Row[] {
  const stoppable = { iconPath: spinner, contextValue: "work", target: { uri: root } };
  const checks = checking ? [{ ...stoppable, id: "checking", label: "Checking" }] : [];
  const runs = live.map(liveRow);
  if (!batch) {
    return [...checks, ...runs];
  }
  const { message } = batch;
  return [
    ...checks,
    { ...stoppable, id: "batch", label: "Fixing", description: message, tooltip: message, children: runs },
  ];
}

function liveRow(run: LiveRun): Row {
  return { ...placeRow(run, run.message), id: `live ${run.file}`, iconPath: spinner };
}

/** A row that opens its file. The name comes first, since a long path would be cut before it. */
function placeRow({ file, uri }: Place, said: string, line = 0): Row {
  if (!uri) {
    return { id: "", label: file || "The whole project", description: said, tooltip: said, iconPath: icon("project") };
  }
  const { base, dir } = path.posix.parse(file);
  const resourceUri = vscode.Uri.parse(uri);
  return {
    id: file,
    label: base,
    description: [said, dir].filter(Boolean).join(" · "),
    tooltip: lines(file, said),
    // The file's own URI would also bring its count of problems, which is that of all objectives and tools.
    resourceUri: resourceUri.with({ scheme: "goal-row" }),
    iconPath: vscode.ThemeIcon.File,
    command: open(resourceUri, line),
  };
}

function offerRow(
  { root, offered }: Repository,
  offer: { run: number; summary: string },
  out: ReadonlySet<string>,
): Row {
  const review = (first?: string) => {
    const target = { uri: root, run: offer.run, first };
    return { target, command: { title: "Review", command: "goal.ui.previewBatch", arguments: [target] } };
  };
  const kept = offered.filter(({ file }) => !out.has(file)).length;
  const all = count(offered.length, "file");
  return {
    ...review(),
    id: `offer ${offer.run}`,
    label: "Ready to review",
    description: kept < offered.length ? `${kept} of ${all}` : all,
    tooltip: `Run ${offer.run}: ${offer.summary}`,
    iconPath: icon("diff", "charts.blue"),
    contextValue: "offer",
    folded: offered.length > maxUnfolded,
    children: offered.map((changed) => {
      const isOut = out.has(changed.file);
      return {
        ...placeRow(changed, isOut ? "left out" : changed.change),
        ...review(changed.file),
        checkboxState: { state: isOut ? Unchecked : Checked, tooltip: isOut ? "Take back in" : "Leave out" },
      };
    }),
  };
}

function objectiveRow(root: string, { name, title, uri, summary, can_fix, files, more }: TeamObjective): Row {
  const children = files.map((file) => placeRow(file, `${file.summary}${file.stale ? " (stale)" : ""}`, file.line));
  return {
    id: `objective ${name}`,
    label: title,
    description: summary,
    tooltip: lines(title, summary),
    iconPath: icon("organization", files.length > 0 ? doubtful : undefined),
    contextValue: can_fix ? "fixable" : undefined,
    target: { uri: root, pursue: name },
    command: open(vscode.Uri.parse(uri), 0),
    folded: files.length > maxUnfolded,
    children: [...children, ...moreRows(more)],
  };
}

function pastRow(root: string, { run, summary, left }: PastBatch): Row {
  return {
    id: `run ${run}`,
    label: "Last Fix all",
    description: summary,
    tooltip: `Run ${run}: ${summary}`,
    iconPath: icon("history"),
    contextValue: "run",
    target: { uri: root, run },
    children: left.map(({ title, files, more }) => ({
      id: title,
      label: title,
      description: count(files.length + more, "file"),
      iconPath: icon("debug-pause", doubtful),
      folded: files.length > maxUnfolded,
      children: [...files.map((file) => placeRow(file, file.reason)), ...moreRows(more)],
    })),
  };
}

function moreRows(more: number): Row[] {
  return more > 0 ? [{ id: "", label: `and ${count(more, "more file")}`, iconPath: icon("ellipsis", muted) }] : [];
}
