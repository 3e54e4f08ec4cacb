import * as vscode from "vscode";
import { setContext } from "./context";
import { count } from "./messages";
import type { FileDiff, Preview, Target } from "./protocol";
import type { Server } from "./server";
import { fileName, isSide, isWide, side, targetOf } from "./sides";
import { activeTab, allTabs, titleOf } from "./tabs";

/** A multi-file diff. VS Code's API tells only the label of its tab, which starts with the title. */
interface Review {
  title: string;
  target: Target;
  pending: boolean;
}

const reviewsKey = "reviews";

/** Opens and closes the tabs that show candidates. */
export class Diffs {
  /** `memory` outlives a reload of the window, as the tabs do. */
  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {}

  register(): vscode.Disposable {
    const follow = () => setContext({ reviewing: this.reviewIn(activeTab())?.pending });
    follow();
    return vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(follow),
      vscode.window.tabGroups.onDidChangeTabGroups(follow),
      this.server.onNotice((notice) => {
        if (notice.method === "goal/delivered" && notice.applied) {
          void this.close(({ uri, run }) => uri === notice.uri || run === notice.run);
        } else if (notice.method === "goal/finished") {
          // The user may be reading an attempt of this run, which stays worth applying until a result has landed.
          void this.close(({ uri, run }) => uri === notice.uri && (notice.applied || run !== notice.report.run));
        }
      }),
    );
  }

  /** The file, and the candidate if any, that the user is looking at. */
  activeTarget(): Target | undefined {
    const document = vscode.window.activeTextEditor?.document.uri;
    return this.reviewIn(activeTab())?.target ?? (document && targetOf(document));
  }

  async open({ uri, run, iteration, first }: Target): Promise<void> {
    const preview = await this.server.send("goal.preview", { uri, run, iteration });
    const target = { uri, run: preview.run, iteration: preview.iteration };
    // Once the files have the candidate, what is left to see is the change that it made.
    const list = preview.files.length > 0 ? "files" : "changes";
    if (isWide(preview[list], uri)) {
      await this.openFiles(target, list, preview[list], first);
    } else {
      await openDocument(target, preview);
    }
  }

  /** Both sides are read-only. A real file on the left would be saved or reverted with the tab. */
  private async openFiles(target: Target, list: "files" | "changes", files: FileDiff[], first?: string): Promise<void> {
    const pending = list === "files";
    const title = `Goal: run ${target.run}, attempt ${target.iteration}${pending ? conflictsIn(files) : ", applied"}`;
    const rows = withFirst(files, first).map(({ file, uri, change }) => [
      vscode.Uri.parse(uri),
      change === "added" ? undefined : side(uri, target, { text: "before", list, file }),
      change === "deleted" ? undefined : side(uri, target, { text: "after", list, file }),
    ]);
    // VS Code would open a second tab for the same candidate.
    await this.close(({ run, iteration }) => run === target.run && iteration === target.iteration);
    const open = allTabs().flatMap((tab) => this.reviewIn(tab) ?? []);
    await this.memory.update(reviewsKey, [...open, { title, target, pending }] satisfies Review[]);
    await vscode.commands.executeCommand("vscode.changes", title, rows);
  }

  /** Closes the tabs of the candidates that `matches` picks. */
  close(matches: (shown: Target) => boolean): Thenable<boolean> {
    const tabs = allTabs().filter((tab) => {
      const shown = this.reviewIn(tab)?.target ?? candidateIn(tab);
      return shown && matches(shown);
    });
    return vscode.window.tabGroups.close(tabs, true);
  }

  private reviewIn(tab: vscode.Tab | undefined): Review | undefined {
    return this.memory.get<Review[]>(reviewsKey, []).find(({ title }) => title === titleOf(tab));
  }
}

/** The end of a multi-file diff's title, which names the files that conflict. */
export function conflictsIn(files: FileDiff[]): string {
  const names = files.filter(({ conflict }) => conflict).map(({ uri }) => fileName(uri));
  return names.length > 0 ? `, conflicts in ${names.length > 3 ? count(names.length, "file") : names.join(", ")}` : "";
}

/** VS Code's API cannot scroll a multi-file diff, so the file that was asked for goes on top. */
export function withFirst(files: FileDiff[], first?: string): FileDiff[] {
  return [...files.filter(({ file }) => file === first), ...files.filter(({ file }) => file !== first)];
}

function openDocument(target: Target, { conflict, diff }: Preview): Thenable<unknown> {
  const { uri, run, iteration } = target;
  const [left, right, remark] =
    diff === ""
      ? [side(uri, target, { text: "original" }), side(uri, target, { text: "candidate" }), " (in the file)"]
      : [vscode.Uri.parse(uri), side(uri, target, { text: "text" }), conflict ? " (conflicts)" : ""];
  const title = `${fileName(uri)} ↔ run ${run}, attempt ${iteration}${remark}`;
  return vscode.commands.executeCommand("vscode.diff", left, right, title);
}

/** A side has a tab of its own after Open File in a multi-file diff. */
function candidateIn({ input }: vscode.Tab): Target | undefined {
  const shown =
    input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
  return shown && isSide(shown) ? targetOf(shown) : undefined;
}
