import * as vscode from "vscode";
import type { Diffs } from "./diffs";
import { messageOf } from "./messages";
import { isRunning, type Report, type Status } from "./protocol";
import type { Server } from "./server";

/** Where a file stands, or why the server cannot say. */
export type Standing = { uri: string; status: Status; runs: Report[] } | { uri: string; error: string };

/** Follows the file that the user is working on, for the view, the status bar and the menus. */
export class CurrentFile {
  uri?: string;
  private readonly changes = new vscode.EventEmitter<Standing | undefined>();
  readonly onDidChange = this.changes.event;
  private loading = false;
  private outdated = false;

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

  /** One load at a time; a burst of notices costs one more. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    if (this.loading) {
      return;
    }
    this.loading = true;
    while (this.outdated) {
      this.outdated = false;
      const { uri } = this;
      const standing = uri === undefined ? undefined : await this.load(uri);
      if (uri === this.uri) {
        setContext(standing);
        this.changes.fire(standing);
      }
    }
    this.loading = false;
  }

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

/** Sets the keys that the `when` clauses of package.json read. */
function setContext(standing: Standing | undefined): void {
  const status = standing && "status" in standing ? standing.status : undefined;
  const keys = {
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
  for (const [key, value] of Object.entries(keys)) {
    void vscode.commands.executeCommand("setContext", `goal.${key}`, Boolean(value));
  }
}
