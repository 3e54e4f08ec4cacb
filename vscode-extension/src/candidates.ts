import * as vscode from "vscode";
import type { Diffs } from "./diffs";
import { confirm, count, offer, reporting } from "./messages";
import type { ChangedFile, Preview, Target } from "./protocol";
import type { Server } from "./server";
import { fileName, isSameFile, isWide } from "./sides";

/** Applies or discards candidates. */
export class Candidates {
  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
  ) {}

  register(): vscode.Disposable {
    return this.server.onNotice((notice) => {
      if (notice.method === "goal/delivered" && notice.applied) {
        const files = notice.files ?? [];
        void reporting(() => settle(notice.uri, files, files.length > 1));
      }
    });
  }

  async apply({ uri, ...named }: Target): Promise<void> {
    const preview = await this.server.send("goal.preview", { uri, run: named.run, iteration: named.iteration });
    const { run, iteration, conflict } = preview;
    if (!conflict || (await confirmReplacing(uri, preview))) {
      // The edit goes to the file's own tab, which must outlive the diff for the undo to be there.
      await show(uri);
      await this.server.send(conflict ? "goal.restore" : "goal.apply", { uri, run, iteration });
    }
  }

  /** Withdraws the offer, unless the target is some other candidate, whose diff then only closes. */
  async discard({ uri, run, iteration }: Target): Promise<void> {
    const { offer } = await this.server.send("goal.status", { uri });
    if (offer && (run ?? offer.run) === offer.run && (iteration ?? offer.iteration) === offer.iteration) {
      await this.server.send("goal.discard", { uri, run });
    }
    await show(uri);
    await this.diffs.close((shown) => shown.uri === uri);
  }
}

function confirmReplacing(uri: string, { run, iteration, files }: Preview): Promise<boolean> {
  const undo = "One undo brings your text back.";
  if (!isWide(files, uri)) {
    const question = `Replace all of ${fileName(uri)} with attempt ${iteration} of run ${run}?`;
    return confirm(question, `It conflicts with what has changed since that run began. ${undo}`, "Replace");
  }
  const conflicts = files.filter(({ conflict }) => conflict).map(({ file }) => file);
  const question = `Replace all of ${count(files.length, "file")} with attempt ${iteration} of run ${run}?`;
  const cause = `It conflicts with what has changed in ${conflicts.join(", ")} since that run began.`;
  return confirm(question, `${cause} Each file gets the attempt's whole text. ${undo}`, "Replace");
}

/** Leaves the editor ready for an undo, and the disk whole, once a change has landed. */
export async function settle(document: string, files: ChangedFile[], save: boolean): Promise<void> {
  const written = files.filter(({ change }) => change !== "deleted");
  // Undo acts on the file in front, so that must be one that has changed.
  if (written[0] && !written.some(({ uri }) => isSameFile(uri, document))) {
    await show(written[0].uri);
  }
  // VS Code creates and deletes on the disk, but edits in buffers. Its own refactorings save by this setting too.
  if (save && vscode.workspace.getConfiguration("files.refactoring").get("autoSave")) {
    await Promise.all(written.map(saveFile));
  }
}

async function saveFile({ file, uri }: ChangedFile): Promise<void> {
  const buffer = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  if (buffer.isDirty && !(await buffer.save())) {
    void offer("warning", `the change is applied, but ${file} could not be saved.`);
  }
}

function show(uri: string): Thenable<unknown> {
  return vscode.window.showTextDocument(vscode.Uri.parse(uri), { preview: false });
}
