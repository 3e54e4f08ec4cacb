import * as vscode from "vscode";
import { count, messageOf } from "./messages";
import type { SharePlan } from "./protocol";
import type { Server } from "./server";
import { fileName } from "./sides";

/** Asks the server what sharing would write, and writes nothing. */
type Plan = (choice: { name?: string; files?: string[] }) => Promise<SharePlan>;

interface FilesItem extends vscode.QuickPickItem {
  /** Absent when what was typed cannot be used. */
  glob?: string;
}

/** Asks which files the team's objective covers and what to call it, and opens the file that it writes. */
export async function share(server: Server, uri: string): Promise<void> {
  const plan: Plan = (choice) => server.send("goal.share", { uri, ...choice, dry_run: true });
  const title = `Share the objective of ${fileName(uri)}`;
  const glob = await askFiles(title, plan);
  const name = glob && (await askName(title, plan, [glob]));
  if (name) {
    const shared = await server.send("goal.share", { uri, name, files: [glob] });
    await vscode.window.showTextDocument(vscode.Uri.parse(shared.uri), { preview: false });
  }
}

/** The suggestions are there until the user types; a typed glob is counted as it changes. */
async function askFiles(title: string, plan: Plan): Promise<string | undefined> {
  const suggested = (await plan({})).suggestions.map(
    ({ glob, label, count: files }): FilesItem => ({ label, description: `${glob} · ${count(files, "file")}`, glob }),
  );
  const picker = vscode.window.createQuickPick<FilesItem>();
  const placeholder = "Which files does it cover? Pick, or type a glob such as docs/**/*.md";
  Object.assign(picker, { title: `${title} (1/2)`, placeholder, items: suggested, ignoreFocusOut: true });
  let counting = Promise.resolve<FilesItem | undefined>(undefined);
  return new Promise<string | undefined>((resolve) => {
    picker.onDidChangeValue(async (value) => {
      const mine = value.trim() ? typedFiles(plan, value.trim()) : Promise.resolve(undefined);
      counting = mine;
      const typed = await mine;
      if (counting === mine) {
        picker.items = typed ? [typed] : suggested;
      }
    });
    picker.onDidAccept(async () => {
      const chosen = (await counting) ?? picker.selectedItems[0];
      if (chosen?.glob) {
        resolve(chosen.glob);
      }
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

async function typedFiles(plan: Plan, glob: string): Promise<FilesItem> {
  const item = { label: glob, alwaysShow: true };
  const refused = (detail: string) => ({ ...item, iconPath: new vscode.ThemeIcon("error"), detail });
  try {
    const { files_error: fault, count: files, sample } = await plan({ files: [glob] });
    return fault ? refused(fault) : { ...item, description: count(files, "file"), detail: sample.join(", "), glob };
  } catch (error) {
    return refused(messageOf(error));
  }
}

async function askName(title: string, plan: Plan, files: string[]): Promise<string | undefined> {
  const name = await vscode.window.showInputBox({
    title: `${title} (2/2)`,
    placeHolder: "A name, such as: docs",
    prompt: "It becomes .goals/NAME.yaml, for you to commit.",
    ignoreFocusOut: true,
    validateInput: async (typed) => {
      try {
        const { name_error: fault, path, count: covered } = await plan({ name: typed.trim(), files });
        const message = `It becomes ${path} and covers ${count(covered, "file")}.`;
        return fault || { message, severity: vscode.InputBoxValidationSeverity.Info };
      } catch (error) {
        return messageOf(error);
      }
    },
  });
  return name?.trim();
}
