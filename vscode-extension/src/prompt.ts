import * as vscode from "vscode";
import { sendApproved } from "./approval";
import { isRunning, type Status } from "./protocol";
import type { Server } from "./server";
import { fileName } from "./sides";

/** The argument of goal.prompt, and with a preset that of goal.set. */
export interface Draft {
  uri: string;
  command?: string;
  lines?: { start: number; end: number };
}

interface Preset extends vscode.QuickPickItem {
  draft: Draft & { preset: string };
  needsCommand: boolean;
}

/** Asks for an objective, sets it and starts a run. Escape at any step changes nothing. */
export async function promptForObjective(server: Server, uri: string): Promise<void> {
  const status = await server.send("goal.status", { uri });
  if (isRunning(status)) {
    throw new Error(`a run is working on ${fileName(uri)}: stop it first, or steer it with a note`);
  }
  const { draft, presets } = await suggestions(server, uri, status);
  const title = `Objective for ${scope(draft)}`;

  const start = await askStatement(title, presets);
  const objective = typeof start === "string" ? await typed(title, draft, start) : start && (await fromPreset(start));
  if (objective) {
    await sendApproved(server, "goal.set", { ...objective, run: true });
  }
}

function scope({ uri, lines }: Draft): string {
  if (!lines) {
    return fileName(uri);
  }
  return `${lines.start === lines.end ? `line ${lines.start}` : `lines ${lines.start}–${lines.end}`} of ${fileName(uri)}`;
}

/** The server's code actions know which presets suit the file, the test command, and what counts as a selection. */
async function suggestions(server: Server, uri: string, status: Status): Promise<{ draft: Draft; presets: Preset[] }> {
  const { actions, draft } = await atSelection(server, uri);
  const offered: Preset["draft"][] = actions.flatMap((action) => action.arguments ?? []);
  const presets = status.presets.flatMap(({ id, title, needs_command: needsCommand }): Preset[] => {
    // With no command to suggest the server leaves "tests" out, but here the next step can ask for one.
    const found = offered.find(({ preset }) => preset === id) ?? (id === "tests" && { ...draft, preset: id });
    const description = found && found.uri !== uri ? `in ${fileName(found.uri)}` : undefined;
    return found ? [{ label: title, description, draft: found, needsCommand }] : [];
  });
  return { draft, presets };
}

/** The actions at the file's selection, and a draft that has the selected lines, if there are any. */
export async function atSelection(server: Server, uri: string) {
  const editor = vscode.window.activeTextEditor;
  const selection = editor?.document.uri.toString() === uri ? editor.selection : new vscode.Range(0, 0, 0, 0);
  const actions = await server.rewrites(uri, selection);
  const draft: Draft = actions.find(({ command }) => command === "goal.prompt")?.arguments?.[0] ?? { uri };
  return { actions, draft };
}

/** Typing gives a statement; the presets are there until the user types. */
function askStatement(title: string, presets: Preset[]): Promise<string | Preset | undefined> {
  const picker = vscode.window.createQuickPick<Preset>();
  const placeholder = "Say what done means, or pick one of these";
  Object.assign(picker, { title, step: 1, totalSteps: 3, placeholder, items: presets, ignoreFocusOut: true });
  return new Promise<string | Preset | undefined>((resolve) => {
    picker.onDidChangeValue((value) => {
      picker.items = value.trim() ? [] : presets;
    });
    picker.onDidAccept(() => resolve(picker.value.trim() || picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

async function typed(title: string, { command: suggested, ...draft }: Draft, objective: string) {
  const criteria: (string | { id: string; run: string })[] = [];
  for (;;) {
    const criterion = await vscode.window.showInputBox({
      title: `${title} (2/3)`,
      placeHolder: criteria.length ? "One more criterion" : "A further criterion, such as: no new dependencies",
      prompt: "A model judges each as yes or no. Leave it empty to go on.",
      ignoreFocusOut: true,
    });
    if (criterion === undefined) {
      return undefined;
    }
    if (!criterion.trim()) {
      break;
    }
    criteria.push(criterion.trim());
  }
  const command = await askCommand(`${title} (3/3)`, suggested, false);
  if (command) {
    criteria.push({ id: "tests", run: command });
  }
  return command === undefined ? undefined : { ...draft, objective, criteria: criteria.length ? criteria : undefined };
}

async function fromPreset({ label, draft, needsCommand }: Preset) {
  const command = await askCommand(`${label}: ${scope(draft)}`, draft.command, needsCommand);
  return command === undefined ? undefined : { ...draft, command };
}

async function askCommand(title: string, suggested: string | undefined, required: boolean) {
  const command = await vscode.window.showInputBox({
    title,
    value: suggested,
    placeHolder: "A test command, such as: npm test",
    prompt: `The command that must pass.${required ? "" : " With none, the result is judged but never run."}`,
    validateInput: (value) => (required && !value.trim() ? "This objective needs a command." : undefined),
    ignoreFocusOut: true,
  });
  return command?.trim();
}
