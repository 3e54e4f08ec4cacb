import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { offer } from "./messages";
import { listModels } from "./modelList";
import type { Server } from "./server";
import type { ModelChoice, Settings } from "./settings";

interface Provider extends vscode.QuickPickItem {
  /** The address, which the user types when there is none. */
  description?: string;
  local?: boolean;
}

const providers: Provider[] = [
  { label: "OpenAI", description: "https://api.openai.com/v1" },
  { label: "Anthropic", description: "https://api.anthropic.com/v1" },
  { label: "Gemini", description: "https://generativelanguage.googleapis.com/v1beta/openai" },
  { label: "OpenRouter", description: "https://openrouter.ai/api/v1" },
  { label: "Ollama", description: "http://localhost:11434/v1", local: true },
  { label: "LM Studio", description: "http://localhost:1234/v1", local: true },
  { label: "llama-server", description: "http://localhost:8080/v1", local: true },
  { label: "Another OpenAI-compatible server…" },
];

const asking = { title: "Set up model", ignoreFocusOut: true };
const anotherKey = Symbol("another key");

/** Asks for a provider, a key and a model, and saves them once a test call works. Reports whether it saved. */
export async function setUpModel(settings: Settings, server: Server, previous?: ModelChoice): Promise<boolean> {
  const choice = await choose(settings, previous);
  if (!choice) {
    return false;
  }
  const fault = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Goal: testing the connection", cancellable: true },
    (_, cancelled) => testConnection(settings, choice, cancelled),
  );
  if (fault === undefined) {
    return false;
  }
  if (fault) {
    const next = await vscode.window.showErrorMessage(
      "The model did not answer.",
      { modal: true, detail: fault },
      "Try again",
      "Save anyway",
    );
    if (next !== "Save anyway") {
      return next === "Try again" && setUpModel(settings, server, choice);
    }
  }
  await settings.saveModel(choice);
  await server.reconfigure();
  void offer("info", fault ? `saved ${choice.model}.` : `${choice.model} answered, and is now your model.`);
  return true;
}

async function choose(settings: Settings, previous?: ModelChoice): Promise<ModelChoice | undefined> {
  const placeHolder = "Choose a provider. The files that you work on are sent to it.";
  const provider = await vscode.window.showQuickPick(providers, { ...asking, placeHolder });
  const baseUrl = provider && (provider.description ?? (await askAddress(previous?.baseUrl ?? settings.baseUrl)));
  if (!provider || !baseUrl) {
    return undefined;
  }
  let key = previous?.baseUrl === baseUrl ? previous.key : await settings.keyFor(baseUrl);
  for (let needsKey = !provider.local; ; needsKey = true) {
    const given = needsKey ? await askKey(provider, key) : key;
    if (given === undefined) {
      return undefined;
    }
    key = given;
    const model = await askModel(baseUrl, key);
    if (model !== anotherKey) {
      return model ? { baseUrl, key, model } : undefined;
    }
  }
}

async function askAddress(value: string): Promise<string | undefined> {
  const isHttp = (text: string) => /^https?:\/\//.test(text) && URL.canParse(text);
  const address = await vscode.window.showInputBox({
    ...asking,
    value,
    placeHolder: "The API's address, such as http://localhost:8000/v1",
    validateInput: (text) => (isHttp(text.trim()) ? undefined : "An address starts with http:// or https://"),
  });
  return address?.trim();
}

async function askKey(provider: Provider, value: string): Promise<string | undefined> {
  // With no key of ours the server falls back on OPENAI_API_KEY, which must not reach another provider unasked.
  const required = provider.description !== undefined && !(provider.label === "OpenAI" && process.env.OPENAI_API_KEY);
  const ifEmpty = process.env.OPENAI_API_KEY ? "to send it OPENAI_API_KEY" : "if the server needs none";
  const key = await vscode.window.showInputBox({
    ...asking,
    value,
    password: true,
    placeHolder: "API key",
    prompt: `It is kept in VS Code's secret storage.${required ? "" : ` Leave it empty ${ifEmpty}.`}`,
    validateInput: (text) => (required && !text.trim() ? `${provider.label} needs a key.` : undefined),
  });
  return key?.trim();
}

/** Not every server lists its models, so a name can always be typed. */
async function askModel(baseUrl: string, key: string): Promise<string | typeof anotherKey | undefined> {
  const typeName = { label: "$(edit) Type a name…", alwaysShow: true };
  const changeKey = { label: "$(key) Give another key…", alwaysShow: true };
  const items = listModels(baseUrl, key).then(({ names, fault, status }): vscode.QuickPickItem[] => {
    const refusesKey = status === 400 || status === 401 || status === 403;
    return [
      ...names.map((label) => ({ label })),
      ...(refusesKey ? [{ ...changeKey, detail: fault }, typeName] : [{ ...typeName, detail: fault }]),
    ];
  });
  const picked = await vscode.window.showQuickPick(items, { ...asking, placeHolder: "Choose a model" });
  if (picked?.label === typeName.label) {
    return (await vscode.window.showInputBox({ ...asking, placeHolder: "The model's name" }))?.trim();
  }
  return picked?.label === changeKey.label ? anotherKey : picked?.label;
}

/** Returns what is wrong, "" when nothing is, or undefined when the user cancels. */
function testConnection(settings: Settings, choice: ModelChoice, cancelled: vscode.CancellationToken) {
  const env = {
    ...process.env,
    OPENAI_BASE_URL: choice.baseUrl,
    GOAL_MODEL: choice.model,
    // The config file could name another key, so the doctor looks for it where there is none.
    ...(choice.key && { OPENAI_API_KEY: choice.key, XDG_CONFIG_HOME: join(__dirname, "none") }),
  };
  return new Promise<string | undefined>((resolve) => {
    const args = ["doctor", "--json", "--only", "model"];
    const doctor = execFile(settings.binary, args, { env, cwd: homedir() }, (error, stdout, stderr) => {
      resolve(cancelled.isCancellationRequested ? undefined : faultsIn(stdout, stderr || error?.message));
    });
    cancelled.onCancellationRequested(() => doctor.kill());
  });
}

function faultsIn(output: string, otherwise = "goal-lsp doctor printed no result"): string {
  try {
    const { checks }: { checks: { status: string; detail: string; mend?: string }[] } = JSON.parse(output);
    const faults = checks.filter(({ status }) => status === "fail");
    // Advice about variables is for a shell, and would mislead someone who has just typed the key and the address.
    return faults
      .map(({ detail, mend }) => {
        const forShell = /\b(OPENAI|GOAL)_[A-Z_]+/.test(`${detail} ${mend}`);
        return forShell || !mend ? detail.replace(" in OPENAI_API_KEY", "") : `${detail}: ${mend}`;
      })
      .join("\n\n");
  } catch {
    return otherwise;
  }
}
