import * as vscode from "vscode";
import { askApproval, sendApproved } from "./approval";
import type { Candidates } from "./candidates";
import type { CurrentFile } from "./current";
import type { Diffs } from "./diffs";
import { offer, reporting } from "./messages";
import { atSelection, promptForObjective } from "./prompt";
import type { Argument, Target } from "./protocol";
import { showReport } from "./report";
import type { Row } from "./rows";
import type { Server } from "./server";
import { share } from "./share";
import { fileName, targetOf } from "./sides";

/** A command comes with nothing from the palette, a URI from an editor's menu, a row from the view, or a target. */
type Origin = undefined | vscode.Uri | Row | Target;

/** Registers the commands on a file. The client library registers the server's own ids, hence `goal.ui`. */
export function registerFileCommands(
  server: Server,
  current: CurrentFile,
  diffs: Diffs,
  candidates: Candidates,
): vscode.Disposable {
  const commands: Record<string, (target: Target) => unknown> = {
    "goal.prompt": ({ uri }) => promptForObjective(server, uri),
    "goal.ui.run": ({ uri, pursue }) => sendApproved(server, "goal.run", { uri, pursue }),
    "goal.ui.evaluate": ({ uri }) => sendApproved(server, "goal.evaluate", { uri }),
    "goal.ui.stop": ({ uri }) => server.send("goal.stop", { uri }),
    "goal.ui.clear": ({ uri }) => server.send("goal.clear", { uri }),
    "goal.ui.resume": ({ uri }) => resume(server, uri),
    "goal.ui.note": ({ uri }) => note(server, uri),
    "goal.ui.share": ({ uri }) => share(server, uri),
    "goal.ui.trust": ({ uri }) => approve(server, uri),
    "goal.ui.preview": (target) => diffs.open(target),
    "goal.ui.apply": (target) => candidates.apply(target),
    "goal.ui.discard": (target) => candidates.discard(target),
    "goal.ui.applyAll": (target) => candidates.apply(target),
    "goal.ui.discardAll": (target) => candidates.discard(target),
    "goal.ui.report": (target) => showReport(server, target),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, command]) =>
      vscode.commands.registerCommand(id, (origin: Origin) =>
        reporting(() => command(resolve(origin, current, diffs))),
      ),
    ),
  );
}

/** The server's commands for which the extension has something to show. */
const shownBy: Record<string, string> = {
  "goal.status": "goal.view.focus",
  "goal.preview": "goal.ui.preview",
  "goal.apply": "goal.ui.apply",
  "goal.discard": "goal.ui.discard",
  "goal.report": "goal.ui.report",
  "goal.trust": "goal.ui.trust",
  "goal.fixWorkspace": "goal.ui.fixObjective",
  "goal.previewWorkspace": "goal.ui.previewBatch",
  "goal.applyWorkspace": "goal.ui.applyBatch",
  "goal.discardWorkspace": "goal.ui.discardBatch",
};

/** Carries out the command of a lens or a code action. */
export function onServerCommand(server: Server, command: string, argument: Argument): unknown {
  const own = shownBy[command];
  if (own) {
    return vscode.commands.executeCommand(own, argument);
  }
  return reporting(async () => {
    // A lens is drawn without knowing the selection.
    const makesTestsPass = command === "goal.set" && "preset" in argument && argument.preset === "tests";
    const lines = makesTestsPass ? (await atSelection(server, argument.uri)).draft.lines : undefined;
    return sendApproved(server, command, { lines, ...argument });
  });
}

function resolve(origin: Origin, current: CurrentFile, diffs: Diffs): Target {
  if (origin && "uri" in origin) {
    return origin;
  }
  const document = origin instanceof vscode.Uri ? origin : vscode.window.activeTextEditor?.document.uri;
  if (document?.scheme === "untitled") {
    throw new Error("save the file first: an objective belongs to a file on disk");
  }
  const target = (origin instanceof vscode.Uri ? targetOf(origin) : origin?.target) ?? diffs.activeTarget();
  if (target) {
    return target;
  }
  if (!current.uri) {
    throw new Error("open a file first");
  }
  return { uri: current.uri };
}

async function resume(server: Server, uri: string): Promise<void> {
  const iterations = await vscode.window.showInputBox({
    title: `Resume ${fileName(uri)}`,
    value: "5",
    prompt: "How many more attempts? The run goes on from the best version so far.",
    validateInput: (text) => (/^[1-9]\d{0,3}$/.test(text.trim()) ? undefined : "Give a number from 1 to 9999."),
  });
  if (iterations) {
    await sendApproved(server, "goal.resume", { uri, budget: { iterations: Number(iterations) } });
  }
}

async function note(server: Server, uri: string): Promise<void> {
  const text = await vscode.window.showInputBox({
    title: `Note for ${fileName(uri)}`,
    placeHolder: "A hint, such as: keep it recursive",
    prompt: "The models read it from the next attempt.",
    ignoreFocusOut: true,
  });
  if (text?.trim()) {
    await server.send("goal.note", { uri, text });
  }
}

async function approve(server: Server, uri: string): Promise<void> {
  const approvals = await server.send("goal.approvals", { uri });
  if (approvals.commands.length === 0) {
    void offer("info", `no command in ${approvals.repository} awaits your approval.`);
  } else {
    await askApproval(server, uri, approvals);
  }
}
