import * as vscode from "vscode";

/** Sets the `goal.*` keys that the `when` clauses of package.json read. */
export function setContext(keys: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(keys)) {
    void vscode.commands.executeCommand("setContext", `goal.${key}`, Boolean(value));
  }
}
