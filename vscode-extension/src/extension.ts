import * as vscode from "vscode";
import { BatchReview } from "./batchReview";
import { BatchSides } from "./batchSides";
import { Candidates } from "./candidates";
import { onServerCommand, registerFileCommands } from "./commands";
import { CurrentFile } from "./current";
import { Diffs } from "./diffs";
import { registerFileView } from "./fileView";
import { LeftOut } from "./leftOut";
import { reporting } from "./messages";
import { setUpModel } from "./model";
import { announce } from "./outcome";
import { Repositories } from "./repositories";
import { RepositoryCommands } from "./repositoryCommands";
import { registerRepositoryView } from "./repositoryView";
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
    registerRepositories(server, current, context.workspaceState),
    vscode.commands.registerCommand("goal.ui.setUpModel", () => reporting(() => setUpModel(settings, server))),
    vscode.commands.registerCommand("goal.ui.restart", () => server.restart()),
    vscode.commands.registerCommand("goal.ui.showLog", () => server.log.show()),
    server.onNotice((notice) => notice.method === "goal/finished" && announce(notice)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("goal") && server.reconfigure()),
  );
}

function registerRepositories(server: Server, current: CurrentFile, memory: vscode.Memento): vscode.Disposable {
  const repositories = new Repositories(server, current);
  const leftOut = new LeftOut(memory);
  const review = new BatchReview(server, repositories, leftOut);
  return vscode.Disposable.from(
    registerRepositoryView(repositories, leftOut),
    new RepositoryCommands(server, repositories, review).register(),
    new BatchSides(server, leftOut).register(),
    review.register(),
    repositories.register(),
  );
}

export function deactivate(): Promise<void> | undefined {
  return started?.stop();
}
