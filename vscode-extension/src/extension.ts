import * as vscode from "vscode";
import { Candidates } from "./candidates";
import { onServerCommand, registerFileCommands } from "./commands";
import { CurrentFile } from "./current";
import { Diffs } from "./diffs";
import { registerFileView } from "./fileView";
import { reporting } from "./messages";
import { setUpModel } from "./model";
import { announce } from "./outcome";
import { Server } from "./server";
import { Settings } from "./settings";
import { Sides } from "./sides";
import { registerStatusBar } from "./statusBar";
import { keepRunningFilesOpen } from "./tabs";

let started: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const settings = new Settings(context);
  const server: Server = new Server(settings, (command, argument) => onServerCommand(server, command, argument));
  started = server;
  void server.restart();

  const diffs = new Diffs(server, context.workspaceState);
  const current = new CurrentFile(server, diffs);
  const candidates = new Candidates(server, diffs);
  context.subscriptions.push(
    registerFileView(current),
    registerStatusBar(current),
    registerFileCommands(server, current, diffs, candidates),
    new Sides(server).register(),
    diffs.register(),
    candidates.register(),
    current.register(),
    keepRunningFilesOpen(server),
    vscode.commands.registerCommand("goal.ui.setUpModel", () => reporting(() => setUpModel(settings, server))),
    vscode.commands.registerCommand("goal.ui.restart", () => server.restart()),
    vscode.commands.registerCommand("goal.ui.showLog", () => server.log.show()),
    server.onNotice((notice) => notice.method === "goal/finished" && announce(notice)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("goal") && server.reconfigure()),
  );
}

export function deactivate(): Promise<void> | undefined {
  return started?.stop();
}
