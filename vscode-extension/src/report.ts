import * as vscode from "vscode";
import type { Target } from "./protocol";
import type { Server } from "./server";
import { fileName } from "./sides";

let panel: vscode.WebviewPanel | undefined;

/** Shows a run's page, in place of the last one. It needs no scripts and no files, and is given neither. */
export async function showReport(server: Server, { uri, run }: Target): Promise<void> {
  const report = await server.send("goal.report", { uri, run, format: "html" });
  if (!panel) {
    const options = { enableScripts: false, enableFindWidget: true, localResourceRoots: [] };
    panel = vscode.window.createWebviewPanel("goal.report", "", vscode.ViewColumn.Active, options);
    panel.onDidDispose(() => {
      panel = undefined;
    });
  }
  panel.title = `Run ${report.run}: ${fileName(uri)}`;
  panel.webview.html = report.content;
  panel.reveal();
}
