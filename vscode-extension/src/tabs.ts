import * as vscode from "vscode";
import type { Server } from "./server";

/** A preview tab closes when the user clicks another file, and closing a file ends its run. This keeps the tab. */
export async function keepOpen(uri: string): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const tabs = allTabs().filter((tab) => fileIn(tab) === file.toString());
  if (tabs[0] && tabs.every((tab) => tab.isPreview)) {
    const { viewColumn } = tabs[0].group;
    await vscode.window.showTextDocument(file, { preview: false, preserveFocus: true, viewColumn });
  }
}

/** The server itself opens the file of a run that was started from another file, such as its tests. */
export function keepRunningFilesOpen(server: Server): vscode.Disposable {
  const keepAll = () => Promise.all(Array.from(server.runningFiles, keepOpen));
  return vscode.Disposable.from(server.onNotice(keepAll), vscode.window.tabGroups.onDidChangeTabs(keepAll));
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The URI of the document in a plain text tab. */
export function fileIn({ input }: vscode.Tab): string | undefined {
  return input instanceof vscode.TabInputText ? input.uri.toString() : undefined;
}

export function activeTab(): vscode.Tab | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab;
}

/** The title that a multi-file diff was opened with. VS Code adds the count of its files. */
export function titleOf(tab: vscode.Tab | undefined): string | undefined {
  return tab?.label.replace(/ \([^()]*\)$/, "");
}
