import * as vscode from "vscode";
import { type Batch, batchSide } from "./batchSides";
import { settle } from "./candidates";
import { setContext } from "./context";
import { conflictsIn, withFirst } from "./diffs";
import type { LeftOut } from "./leftOut";
import { reporting, withoutIcons } from "./messages";
import type { ChangedFile, FileDiff } from "./protocol";
import type { Repositories } from "./repositories";
import type { Server } from "./server";
import { activeTab, allTabs, fileIn, titleOf } from "./tabs";

const titleStart = "Goal: Fix all, run ";

/** VS Code's API tells only the label of a multi-file diff's tab, so the run is read from that. */
function runIn(tab: vscode.Tab | undefined): number | undefined {
  const title = titleOf(tab);
  return title?.startsWith(titleStart) ? Number.parseInt(title.slice(titleStart.length), 10) : undefined;
}

/** The run whose diff the user is looking at. */
export function reviewedRun(): number | undefined {
  return runIn(activeTab());
}

function close(matches: (run: number) => boolean): Thenable<boolean> {
  const tabs = allTabs().filter((tab) => {
    const run = runIn(tab);
    return run !== undefined && matches(run);
  });
  return vscode.window.tabGroups.close(tabs, true);
}

/** Shows a batch's result as one diff, and applies the files that the user keeps. */
export class BatchReview {
  private offers: number[] = [];
  /** The files that had a tab when the user last pressed Apply. */
  private wereOpen = new Set<string | undefined>();

  constructor(
    private readonly server: Server,
    private readonly repositories: Repositories,
    private readonly leftOut: LeftOut,
  ) {}

  register(): vscode.Disposable {
    const follow = () => setContext({ reviewingBatch: reviewedRun() });
    follow();
    return vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(follow),
      vscode.window.tabGroups.onDidChangeTabGroups(follow),
      this.server.onWorkspaceNotice((notice) => {
        if (notice.method === "goal/workspaceDelivered" && notice.applied) {
          void close((run) => run === notice.run);
          void reporting(() => this.tidy(notice.root, notice.files));
        }
      }),
      this.repositories.onDidChange(() => this.closeWithdrawn()),
    );
  }

  /** An offer ends when it is applied or discarded, from anywhere, or when a later batch takes its place. */
  private closeWithdrawn(): void {
    const { all, error } = this.repositories;
    if (!error) {
      const was = this.offers;
      this.offers = all.flatMap(({ offer }) => offer?.run ?? []);
      void close((run) => was.includes(run) && !this.offers.includes(run));
    }
  }

  async open(batch: Batch, first?: string): Promise<void> {
    const files = await this.files(batch);
    const rows = withFirst(files, first).map((file) => [
      vscode.Uri.parse(file.uri),
      file.change === "added" ? undefined : batchSide(batch, file, "before"),
      file.change === "deleted" ? undefined : batchSide(batch, file, "after"),
    ]);
    // VS Code would open a second tab for the same result.
    await close((run) => run === batch.run);
    await vscode.commands.executeCommand("vscode.changes", `${titleStart}${batch.run}${conflictsIn(files)}`, rows);
    // As a preview tab, it would close when the user looks at a file.
    await vscode.commands.executeCommand("workbench.action.keepEditor");
  }

  async chooseFiles(batch: Batch): Promise<void> {
    const leftOut = this.leftOut.of(batch.run);
    const items = (await this.files(batch)).map(({ file, change, conflict }) => ({
      file,
      label: withoutIcons(file),
      description: conflict ? "conflicts" : change,
      picked: !leftOut.has(file),
    }));
    const kept = await vscode.window.showQuickPick(items, {
      title: "Files to apply",
      placeHolder: "Untick a file to leave it out",
      canPickMany: true,
    });
    if (kept) {
      const others = items.filter((item) => !kept.includes(item));
      this.leftOut.set(
        batch.run,
        others.map(({ file }) => file),
      );
    }
  }

  async apply({ uri, run }: Batch): Promise<void> {
    const leftOut = this.leftOut.of(run);
    const all = (await this.files({ uri, run })).map(({ file }) => file);
    const kept = all.filter((file) => !leftOut.has(file));
    if (kept.length === 0) {
      throw new Error("every file is left out: tick one, or discard the result");
    }
    this.wereOpen = new Set(allTabs().map(fileIn));
    await this.server.send("goal.applyWorkspace", { uri, run, files: kept.length < all.length ? kept : undefined });
  }

  /** VS Code opens a tab for each file that an edit changes. Once they are saved, the one in front is enough to undo. */
  private async tidy(root: string, files: ChangedFile[]): Promise<void> {
    await settle(root, files, true);
    const changed = files.map(({ uri }) => vscode.Uri.parse(uri).toString());
    const opened = new Set<string | undefined>(changed.filter((uri) => !this.wereOpen.has(uri)));
    const spare = allTabs().filter((tab) => opened.has(fileIn(tab)) && !tab.isActive && !tab.isDirty);
    await vscode.window.tabGroups.close(spare, true);
  }

  async discard({ uri, run }: Batch): Promise<void> {
    await this.server.send("goal.discardWorkspace", { uri, run });
    await close((shown) => shown === run);
  }

  private async files({ uri, run }: Batch): Promise<FileDiff[]> {
    const { files } = await this.server.send("goal.previewWorkspace", { uri, run });
    if (files.length === 0) {
      throw new Error(`the files already have the result of run ${run}`);
    }
    return files;
  }
}
