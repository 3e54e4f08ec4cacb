import * as path from "node:path";
import * as vscode from "vscode";
import type { FileDiff, Preview, Target } from "./protocol";
import type { Server } from "./server";

/** The diff of a pending text has Apply and Discard in its title; that of a past change has neither. */
const pending = "goal-candidate";
const past = "goal-change";
export const isSide = ({ scheme }: vscode.Uri) => scheme === pending || scheme === past;

/** One of the texts that goal.preview gives for a candidate: the document's own, or that of a file in a list. */
type Part =
  { text: "text" | "original" | "candidate" } | { text: "before" | "after"; list: "files" | "changes"; file: string };

/** Names a read-only document that is one side of a diff. It is shown under the path of `file`. */
export function side(file: string, { uri, run, iteration }: Target, part: Part): vscode.Uri {
  return vscode.Uri.parse(file).with({
    scheme: part.text === "text" ? pending : past,
    query: JSON.stringify({ uri, run, iteration, ...part }),
  });
}

/** The file, and the candidate if any, that an editor's document stands for. */
export function targetOf(document: vscode.Uri): Target | undefined {
  if (isSide(document)) {
    const { uri, run, iteration }: Target = JSON.parse(document.query);
    return { uri, run, iteration };
  }
  return document.scheme === "file" ? { uri: document.toString() } : undefined;
}

export function fileName(uri: string): string {
  return path.posix.basename(vscode.Uri.parse(uri).path);
}

/** The server and VS Code may escape one path differently. */
export function isSameFile(a: string, b: string): boolean {
  return vscode.Uri.parse(a).toString() === vscode.Uri.parse(b).toString();
}

/** Whether a change holds any file but the document. */
export function isWide(files: FileDiff[], document: string): boolean {
  return files.some(({ uri }) => !isSameFile(uri, document));
}

/** Gives the sides of diffs their texts. */
export class Sides implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  /** One answer serves all of a candidate's sides, until a file changes. */
  private readonly previews = new Map<string, Promise<Preview>>();

  constructor(private readonly server: Server) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(pending, this),
      vscode.workspace.registerTextDocumentContentProvider(past, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.follow(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => isSide(uri) && this.previews.clear()),
      this.server.onNotice(() => this.previews.clear()),
    );
  }

  /** A preview is the candidate merged with the buffers, so it follows the typing. */
  private follow(changed: vscode.Uri): void {
    if (changed.scheme === "file") {
      this.previews.clear();
      for (const { uri } of vscode.workspace.textDocuments) {
        if (isSide(uri) && uri.path === changed.path) {
          this.changes.fire(uri);
        }
      }
    }
  }

  async provideTextDocumentContent(document: vscode.Uri): Promise<string> {
    const { uri, run, iteration, ...part }: Target & Part = JSON.parse(document.query);
    const key = `${run} ${iteration} ${uri}`;
    const answer = this.previews.get(key) ?? this.server.send("goal.preview", { uri, run, iteration });
    this.previews.set(key, answer);
    const preview = await answer;
    if (!("list" in part)) {
      return preview[part.text];
    }
    const find = (files: FileDiff[]) => files.find(({ file }) => file === part.file);
    // A file leaves the list once it has the candidate's text.
    return find(preview[part.list])?.[part.text] ?? find(preview.changes)?.after ?? "";
  }
}
