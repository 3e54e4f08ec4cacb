import * as path from "node:path";
import * as vscode from "vscode";
import { confirm } from "./messages";
import type { Target } from "./protocol";
import type { Server } from "./server";
import { allTabs } from "./tabs";

/** The diff of a pending text has Apply and Discard in its title; that of a past change has neither. */
const pending = "goal-candidate";
const past = "goal-change";
const isOurs = ({ scheme }: vscode.Uri) => scheme === pending || scheme === past;

/** Names a read-only document: one of the texts that goal.preview gives for a candidate. */
interface Side extends Target {
  text: "text" | "original" | "candidate";
}

/** The file, and the candidate if any, that an editor's document stands for. */
export function targetOf(document: vscode.Uri): Target | undefined {
  if (isOurs(document)) {
    const { uri, run, iteration }: Side = JSON.parse(document.query);
    return { uri, run, iteration };
  }
  return document.scheme === "file" ? { uri: document.toString() } : undefined;
}

export function fileName(uri: string): string {
  return path.posix.basename(vscode.Uri.parse(uri).path);
}

/** Shows candidates in the diff editor, and applies or discards them. */
export class Candidates implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(pending, this),
      vscode.workspace.registerTextDocumentContentProvider(past, this),
      // A preview is the candidate merged with the buffer, so it follows the typing.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        for (const { uri } of vscode.workspace.textDocuments) {
          if (uri.scheme === pending && targetOf(uri)?.uri === document.uri.toString()) {
            this.changes.fire(uri);
          }
        }
      }),
      this.server.onNotice((notice) => {
        if (notice.method === "goal/delivered" && notice.applied) {
          void closeDiffs(notice.uri);
        } else if (notice.method === "goal/finished") {
          // The user may be reading an attempt of this run, which stays worth applying until a result has landed.
          void closeDiffs(notice.uri, notice.applied ? undefined : notice.report.run);
        }
      }),
    );
  }

  async provideTextDocumentContent(document: vscode.Uri): Promise<string> {
    const { text, ...target }: Side = JSON.parse(document.query);
    return (await this.server.send("goal.preview", target))[text];
  }

  async preview(target: Target): Promise<void> {
    const { run, iteration, conflict, diff } = await this.server.send("goal.preview", target);
    const file = vscode.Uri.parse(target.uri);
    const side = (text: Side["text"]) =>
      file.with({
        scheme: text === "text" ? pending : past,
        query: JSON.stringify({ uri: target.uri, run, iteration, text } satisfies Side),
      });
    // Once the buffer has the candidate, what is left to see is the change that it made.
    const [left, right, remark] =
      diff === ""
        ? [side("original"), side("candidate"), " (in the file)"]
        : [file, side("text"), conflict ? " (conflicts)" : ""];
    const title = `${fileName(target.uri)} ↔ run ${run}, attempt ${iteration}${remark}`;
    await vscode.commands.executeCommand("vscode.diff", left, right, title);
  }

  async apply(target: Target): Promise<void> {
    const { run, iteration, conflict } = await this.server.send("goal.preview", target);
    const question = `Replace all of ${fileName(target.uri)} with attempt ${iteration} of run ${run}?`;
    const detail = "It conflicts with what has changed since that run began. One undo brings your text back.";
    if (!conflict || (await confirm(question, detail, "Replace"))) {
      // The edit goes to the file's own tab, which must outlive the diff for the undo to be there.
      await vscode.window.showTextDocument(vscode.Uri.parse(target.uri), { preview: false });
      await this.server.send(conflict ? "goal.restore" : "goal.apply", { uri: target.uri, run, iteration });
    }
  }

  /** Withdraws the offer, unless the target is some other candidate, whose diff then only closes. */
  async discard({ uri, run, iteration }: Target): Promise<void> {
    const { offer } = await this.server.send("goal.status", { uri });
    if (offer && (run ?? offer.run) === offer.run && (iteration ?? offer.iteration) === offer.iteration) {
      await this.server.send("goal.discard", { uri, run });
    }
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { preview: false });
    await closeDiffs(uri);
  }
}

/** Closes a file's diffs, apart from those of the run to spare. */
function closeDiffs(uri: string, spared?: number): Thenable<boolean> {
  const isOutdated = ({ input }: vscode.Tab) => {
    const shown = input instanceof vscode.TabInputTextDiff && isOurs(input.modified) && targetOf(input.modified);
    return shown && shown.uri === uri && shown.run !== spared;
  };
  return vscode.window.tabGroups.close(allTabs().filter(isOutdated), true);
}
