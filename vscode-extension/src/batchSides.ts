import * as vscode from "vscode";
import type { LeftOut } from "./leftOut";
import type { ChangedFile, FileDiff } from "./protocol";
import type { Server } from "./server";

const scheme = "goal-batch";

/** A batch's result: its repository's root, and its run. */
export interface Batch {
  uri: string;
  run: number;
}

type Side = Batch & { file: string; text: "before" | "after" };

/** Names a read-only document that is one side of a batch's diff. */
export function batchSide({ uri, run }: Batch, changed: ChangedFile, text: Side["text"]): vscode.Uri {
  const side: Side = { uri, run, file: changed.file, text };
  return vscode.Uri.parse(changed.uri).with({ scheme, query: JSON.stringify(side) });
}

/** Gives the sides of a batch's diff their texts. */
export class BatchSides implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  /** One answer serves all of a batch's sides, until a file changes. */
  private readonly previews = new Map<number, Promise<{ files: FileDiff[] }>>();

  constructor(
    private readonly server: Server,
    private readonly leftOut: LeftOut,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.follow(document.uri)),
      this.server.watcher.onDidChange((uri) => this.follow(uri)),
      this.server.watcher.onDidCreate((uri) => this.follow(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === scheme && this.previews.clear()),
      this.server.onWorkspaceNotice(() => this.previews.clear()),
      this.leftOut.onDidChange(() => this.redraw(() => true)),
    );
  }

  /** A preview is the result merged with the files, so it follows the typing and the disk. */
  private follow(changed: vscode.Uri): void {
    if (changed.scheme === "file") {
      this.previews.clear();
      this.redraw(({ path }) => path === changed.path);
    }
  }

  private redraw(matches: (side: vscode.Uri) => boolean): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === scheme && matches(uri)) {
        this.changes.fire(uri);
      }
    }
  }

  async provideTextDocumentContent(document: vscode.Uri): Promise<string> {
    const { uri, run, file, text }: Side = JSON.parse(document.query);
    const answer = this.previews.get(run) ?? this.server.send("goal.previewWorkspace", { uri, run });
    this.previews.set(run, answer);
    const { files } = await answer;
    // The list of an open diff is fixed, and to open it again would lose the user's place in it.
    if (this.leftOut.of(run).has(file)) {
      return "— Left out —";
    }
    return files.find((changed) => changed.file === file)?.[text] ?? "— Already applied —";
  }
}
