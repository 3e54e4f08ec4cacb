import * as vscode from "vscode";
import type { CurrentFile } from "./current";
import { type Criterion, isRunning, type Status } from "./protocol";
import { fileName } from "./sides";

/** The current file's stage and tally. A click opens the Goals view. */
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
  const { objectives, verdicts, progress, offer, broken, tally } = status;
  if (isRunning(status)) {
    return `$(loading~spin) ${[progress?.stage ?? "running", progress?.tally].filter(Boolean).join(" · ")}`;
  }
  if (broken[0]) {
    return `$(error) ${fileName(broken[0].uri)} is broken`;
  }
  if (objectives.length === 0) {
    return "$(target) Goal";
  }
  const holds = ({ id }: Criterion) =>
    verdicts.some((result) => result.id === id && !result.stale && (result.verdict === "met" || !result.needed));
  const icon = objectives.every(({ criteria }) => criteria.every(holds)) ? "pass" : "target";
  return `$(${icon}) ${tally}${offer ? " · ready to review" : ""}`;
}
