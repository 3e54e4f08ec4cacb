import * as vscode from "vscode";
import { sendApproved } from "./approval";
import { type BatchReview, reviewedRun } from "./batchReview";
import type { Batch } from "./batchSides";
import { offer, reporting, withoutIcons } from "./messages";
import { announceBatch } from "./outcome";
import type { Argument, Target } from "./protocol";
import { showReport } from "./report";
import type { Repositories, Repository } from "./repositories";
import type { Row } from "./rows";
import type { Server } from "./server";
import { fileName } from "./sides";

/** A command comes with nothing from the palette, a URI from the diff's title bar, a row from the view, or a target. */
type Origin = undefined | vscode.Uri | Row | Target;

/** The commands on a whole repository, and the notifications in which they end. */
export class RepositoryCommands {
  /** The last Fix all of each root, for Retry. */
  private readonly fixes = new Map<string, Argument>();

  constructor(
    private readonly server: Server,
    private readonly repositories: Repositories,
    private readonly review: BatchReview,
  ) {}

  register(): vscode.Disposable {
    const { server, review } = this;
    const apply = (target?: Target) => this.onBatch("offer", target, (batch) => review.apply(batch));
    const discard = (target?: Target) => this.onBatch("offer", target, (batch) => review.discard(batch));
    const commands: Record<string, (target?: Target) => unknown> = {
      "goal.ui.checkWorkspace": () => this.check(),
      "goal.ui.fixAll": (target) => this.fix(target),
      "goal.ui.fixObjective": (target) => this.fix(target),
      "goal.ui.stopWorkspace": (target) => this.stop(target),
      "goal.ui.previewBatch": (target) => this.onBatch("offer", target, (batch) => review.open(batch, target?.first)),
      "goal.ui.chooseFiles": (target) => this.onBatch("offer", target, (batch) => review.chooseFiles(batch)),
      "goal.ui.applyBatch": apply,
      "goal.ui.discardBatch": discard,
      // A title bar shows a command's words only if it has no icon.
      "goal.ui.applyReviewed": apply,
      "goal.ui.discardReviewed": discard,
      "goal.ui.reportBatch": (target) => this.onBatch("last_batch", target, (batch) => showReport(server, batch)),
    };
    return vscode.Disposable.from(
      ...Object.entries(commands).map(([id, command]) =>
        vscode.commands.registerCommand(id, (origin: Origin) => reporting(() => command(targetIn(origin)))),
      ),
      server.onWorkspaceNotice((notice) => {
        if (notice.method === "goal/workspaceChecked") {
          const { error, message, warnings } = notice;
          void offer(error ? "error" : warnings.length > 0 ? "warning" : "info", [message, ...warnings].join(" "));
        } else if (notice.method === "goal/workspaceDelivered") {
          const choose = () => review.chooseFiles({ uri: notice.root, run: notice.run });
          void (notice.applied
            ? offer("info", notice.message)
            : offer("warning", notice.message, { "Choose files…": choose }));
        } else if (notice.method === "goal/workspaceFixed" && !notice.declined) {
          void announceBatch(notice, this.fixes.get(notice.uri ?? notice.root) ?? { uri: notice.root });
        }
      }),
    );
  }

  private async check(): Promise<void> {
    for (const { root } of this.repositories.all.filter(({ objectives }) => objectives.length > 0)) {
      await sendApproved(this.server, "goal.checkWorkspace", { uri: root });
    }
  }

  private async fix(target?: Target): Promise<void> {
    const argument = target ?? (await chooseObjective(this.repositories.all));
    if (argument) {
      this.fixes.set(argument.uri, argument);
      await sendApproved(this.server, "goal.fixWorkspace", argument);
    }
  }

  private async stop(target?: Target): Promise<void> {
    const busy = this.repositories.all.filter(({ batch, checking }) => batch || checking);
    const roots = target ? [target.uri] : busy.map(({ root }) => root);
    await Promise.all(roots.map((uri) => this.server.send("goal.stopWorkspace", { uri })));
  }

  /** Acts on the batch that is named, or else the one whose diff is in front, or else the one that there is. */
  private async onBatch(which: "offer" | "last_batch", target: Target | undefined, act: (batch: Batch) => unknown) {
    if (target?.run) {
      return act({ uri: target.uri, run: target.run });
    }
    const shown = reviewedRun();
    const items = this.repositories.all
      .flatMap(({ root: uri, [which]: batch }) =>
        batch ? [{ ...batch, uri, label: withoutIcons(fileName(uri)) }] : [],
      )
      .filter(({ run }) => shown === undefined || run === shown);
    if (items.length === 0) {
      throw new Error(shown ? `run ${shown} no longer awaits review` : "there is no result of Fix all");
    }
    const chosen = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title: "Repository" });
    return chosen && act({ uri: chosen.uri, run: chosen.run });
  }
}

function targetIn(origin: Origin): Target | undefined {
  return !origin || origin instanceof vscode.Uri ? undefined : "uri" in origin ? origin : origin.target;
}

/** Asks which objective to fix, unless only one can be. */
async function chooseObjective(all: Repository[]): Promise<Target | undefined> {
  const items = all.flatMap(({ root: uri, objectives, summary }) => {
    const item = (label: string, description: string, pursue?: string) => ({
      label: withoutIcons(label),
      description: withoutIcons(all.length > 1 ? `${fileName(uri)} · ${description}` : description),
      target: { uri, pursue },
    });
    const each = objectives.filter(({ can_fix }) => can_fix).map((it) => item(it.title, it.summary, it.name));
    return each.length > 1 ? [...each, item("Every objective", summary)] : each;
  });
  if (items.length === 0) {
    throw new Error("no team objective has anything to fix");
  }
  const placeHolder = "Choose an objective. You see what it may spend before it starts.";
  const chosen =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title: "Fix all", placeHolder });
  return chosen?.target;
}
