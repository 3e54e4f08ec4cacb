import * as vscode from "vscode";
import { setContext } from "./context";
import type { Diffs } from "./diffs";
import { messageOf } from "./messages";
import { oneAtATime } from "./oneAtATime";
import { isRunning, type Report, type Status } from "./protocol";
import type { Server } from "./server";

/** Where a file stands, or why the server cannot say. */
export type Standing = { uri: string; status: Status; runs: Report[] } | { uri: string; error: string };

/** Follows the file that the user is working on, for the view, the status bar and the menus. */
export class CurrentFile {
  uri?: string;
  private readonly changes = new vscode.EventEmitter<Standing | undefined>();
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
  ) {}

  register(): vscode.Disposable {
    this.follow();
    return vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.follow()),
      this.server.onDidChangeState(() => this.refresh()),
      this.server.onNotice(({ uri }) => uri === this.uri && this.refresh()),
    );
  }

  /** A report, the log or the settings in front leave the last file current. */
  private follow(): void {
    const anyOpen = vscode.window.tabGroups.all.some((group) => group.tabs.length > 0);
    const uri = this.diffs.activeTarget()?.uri ?? (anyOpen ? this.uri : undefined);
    if (uri !== this.uri) {
      this.uri = uri;
      void this.refresh();
    }
  }

  private readonly refresh = oneAtATime(async () => {
    const { uri } = this;
    const standing = uri === undefined ? undefined : await this.load(uri);
    if (uri === this.uri) {
      setContext(contextOf(standing));
      this.changes.fire(standing);
    }
  });

  private async load(uri: string): Promise<Standing> {
    try {
      const status = await this.server.send("goal.status", { uri });
      // A file with no run of its own may have been changed by another file's.
      return { uri, status, runs: await this.server.send("goal.history", { uri }) };
    } catch (error) {
      return { uri, error: messageOf(error) };
    }
  }
}

function contextOf(standing: Standing | undefined): Record<string, unknown> {
  const status = standing && "status" in standing ? standing.status : undefined;
  return {
    hasFile: standing,
    hasObjective: status?.objectives.length,
    canRun: status?.can_run,
    hasPersonal: status?.objectives.some(({ name }) => name === "personal"),
    hasRun: status?.last_run,
    hasOffer: status?.offer,
    running: status && isRunning(status),
    resumable: status?.last_run && !isRunning(status) && status.last_run.outcome !== "met",
    unapproved: status?.unapproved.length,
  };
}
