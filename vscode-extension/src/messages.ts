import * as vscode from "vscode";

const show = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

export type Severity = keyof typeof show;
export type Buttons = Record<string, () => unknown>;

/** Shows a notification and does what its chosen button says. */
export async function offer(severity: Severity, message: string, buttons: Buttons = {}): Promise<void> {
  const chosen = await show[severity](`Goal: ${withoutLinks(message)}`, ...Object.keys(buttons));
  await reporting(() => chosen && buttons[chosen]?.());
}

/** Does something for the user, and shows its failure in the words of whatever failed. */
export async function reporting<T>(work: () => T): Promise<Awaited<T> | undefined> {
  try {
    return await work();
  } catch (error) {
    void offer("error", messageOf(error));
    return undefined;
  }
}

/** Asks in a modal dialog, where the detail is plain text. */
export async function confirm(question: string, detail: string, yes: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, yes)) === yes;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn `[text](command:…)` into a link, which a model or a repository must not be able to plant. */
function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** The status bar turns `$(name)` into an icon. A backslash would show in a notification, and a word joiner does not. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", () => "$\u2060(");
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
