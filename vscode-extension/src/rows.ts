import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { FileChange, Mistake, Target } from "./protocol";

/** A row of a view. Its texts are plain strings, never Markdown: models and repositories write them. */
export interface Row extends vscode.TreeItem {
  id: string;
  /** What the row's buttons act on. */
  target?: Target;
  children?: Row[];
  folded?: boolean;
}

export const icon = (id: string, color?: string) =>
  new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);
export const passed = "testing.iconPassed";
export const failed = "testing.iconFailed";
export const muted = "descriptionForeground";
export const doubtful = "list.warningForeground";

export const changeIcons: Record<FileChange["change"], vscode.ThemeIcon> = {
  added: icon("diff-added", passed),
  modified: icon("diff-modified"),
  deleted: icon("diff-removed", failed),
};

/** A view that shows the rows that it was last given. */
export class Tree {
  readonly view: vscode.TreeView<Row>;
  private rows: Row[] = [];
  private readonly changes = new vscode.EventEmitter<void>();

  constructor(id: string) {
    this.view = vscode.window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changes.event,
        getChildren: (row) => (row ? row.children : this.rows),
        getTreeItem: treeItem,
      },
    });
  }

  show(rows: Row[]): void {
    // A redraw closes the tooltip that the user may be reading.
    if (!isDeepStrictEqual(rows, this.rows)) {
      this.rows = rows;
      this.changes.fire();
    }
  }
}

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** VS Code remembers by id whether a row is open, so a row that gains children or folds takes a new id. */
function treeItem(row: Row): vscode.TreeItem {
  const collapsibleState = !row.children?.length ? None : row.folded ? Collapsed : Expanded;
  return { ...row, id: `${row.id} ${collapsibleState}`, collapsibleState };
}

export function mistakeRow({ path: file, uri, line, column, message }: Mistake, i: number): Row {
  return {
    id: `mistake ${i}`,
    label: `${path.posix.basename(file)}${line ? `:${line}` : ""}`,
    description: message,
    tooltip: lines(file, message),
    iconPath: icon("error", failed),
    command: open(vscode.Uri.parse(uri), line, column),
  };
}

/** Lines and columns count from 1, and 0 stands for the start. */
export function open(file: vscode.Uri, line: number, column = 0): vscode.Command {
  const at = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
  return { title: "Open", command: "vscode.open", arguments: [file, { selection: new vscode.Range(at, at) }] };
}

export function lines(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}
