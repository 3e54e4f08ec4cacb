import * as vscode from "vscode";
import type { CurrentFile } from "./current";
import { isRunning, type Status } from "./protocol";

/** The current file's stage and criteria met. A click opens the Goals view. */
export function registerStatusBar(current: CurrentFile): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 200);
  item.name = "Goal";
  item.command = "goal.view.focus";
  const following = current.onDidChange((standing) => {
    if (!standing) {
      item.hide();
      return;
    }
    if ("error" in standing) {
      item.text = "$(circle-slash) Goal";
      item.tooltip = standing.error;
    } else {
      item.text = label(standing.status);
      item.tooltip = standing.status.summary || "This file has no objective";
    }
    item.show();
  });
  return vscode.Disposable.from(item, following);
}

function label(status: Status): string {
  const { objectives, verdicts, progress, offer } = status;
  if (objectives.length === 0) {
    return "$(target) Goal";
  }
  const met = verdicts.filter(({ verdict }) => verdict === "met").length;
  const total = objectives.flatMap(({ criteria }) => criteria).length;
  if (progress) {
    return `$(loading~spin) ${progress.stage}${progress.total ? ` · ${progress.met} of ${progress.total} met` : ""}`;
  }
  if (isRunning(status)) {
    return "$(loading~spin) running";
  }
  const stale = verdicts.some((verdict) => verdict.stale);
  const tally = verdicts.length ? `${met} of ${total} met${stale ? " (stale)" : ""}` : "not evaluated";
  return `$(${met === total && !stale ? "pass" : "target"}) ${tally}${offer ? " · on offer" : ""}`;
}
