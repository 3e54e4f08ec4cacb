import * as vscode from "vscode";
import { setContext } from "./context";
import type { CurrentFile } from "./current";
import { messageOf } from "./messages";
import { oneAtATime } from "./oneAtATime";
import type { ChangedFile } from "./protocol";
import type { Server } from "./server";
import type { WorkspaceStatus } from "./workspaceProtocol";

export interface Repository extends WorkspaceStatus {
  /** The files that applying its offer would change. */
  offered: ChangedFile[];
}

/** Follows the window's repositories, for the view and the menus. */
export class Repositories {
  /** Those that have an objective file, or a run under way. */
  all: Repository[] = [];
  /** Why the server could not tell of one of them. */
  error?: string;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly roots = new Set<string>();
  /** The folders and files whose root has been asked for. */
  private readonly asked = new Set<string>();

  constructor(
    private readonly server: Server,
    private readonly current: CurrentFile,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      this.server.onDidChangeState(this.refresh),
      this.server.onWorkspaceNotice(({ root }) => {
        this.roots.add(root);
        void this.refresh();
      }),
      this.current.onDidChange(() => this.unasked().length > 0 && this.refresh()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.roots.clear();
        this.asked.clear();
        void this.refresh();
      }),
    );
  }

  /** A folder may hold several repositories, which are found as their files are opened. */
  private unasked(): string[] {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const { uri } = this.current;
    const files = uri && vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)) ? [uri] : [];
    return [...folders.map((folder) => folder.uri.toString()), ...files].filter((place) => !this.asked.has(place));
  }

  private readonly refresh = oneAtATime(async () => {
    const found = new Map<string, Repository>();
    this.error = undefined;
    for (const uri of [...this.roots, ...this.unasked()]) {
      try {
        const status = await this.server.send("goal.workspaceStatus", { uri });
        this.asked.add(uri);
        this.roots.add(status.root);
        found.set(status.root, { ...status, offered: await this.offeredIn(status) });
      } catch (error) {
        this.error = messageOf(error);
      }
    }
    this.all = [...found.values()].filter(
      ({ objectives, broken, live }) => objectives.length || broken.length || live.length,
    );
    setContext(contextOf(this.all));
    this.changes.fire();
  });

  /** A preview holds every text, so it is asked for once for each offer. */
  private async offeredIn({ root, offer }: WorkspaceStatus): Promise<ChangedFile[]> {
    if (!offer) {
      return [];
    }
    const known = this.all.find((repository) => repository.offer?.run === offer.run);
    if (known) {
      return known.offered;
    }
    const { files } = await this.server.send("goal.previewWorkspace", { uri: root, run: offer.run });
    return files.map(({ file, uri, change }) => ({ file, uri, change }));
  }
}

function contextOf(all: Repository[]): Record<string, unknown> {
  return {
    hasRepository: all.length,
    hasTeamObjective: all.some(({ objectives }) => objectives.length),
    canFixAll: all.some(({ objectives }) => objectives.some(({ can_fix }) => can_fix)),
    repositoryBusy: all.some(({ batch, checking }) => batch || checking),
    hasBatchOffer: all.some(({ offer }) => offer),
    hasBatch: all.some(({ last_batch }) => last_batch),
  };
}
