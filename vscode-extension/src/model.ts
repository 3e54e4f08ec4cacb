import * as vscode from "vscode";
import { tryOut } from "./doctor";
import { offer } from "./messages";
import { listModels } from "./modelList";
import type { Agent } from "./protocol";
import type { Server } from "./server";
import type { Endpoint, ModelChoice, Settings } from "./settings";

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

/** Asks for a coding agent, or for a provider, a key and a model. Reports whether a choice was saved. */
export async function setUpModel(settings: Settings, server: Server, previous?: Endpoint): Promise<boolean> {
  const placeHolder = "Choose a coding agent or a provider. The files that you work on are sent to it.";
  const picked = await vscode.window.showQuickPick(choices(server), { ...asking, placeHolder });
  const choice = picked && (picked.agent ?? (await chooseEndpoint(settings, picked, previous)));
  return choice !== undefined && saveIfItAnswers(settings, server, choice);
}

async function choices(server: Server): Promise<(Provider & { agent?: Agent })[]> {
  // A server that a bad setting keeps from starting must not stand in the way of a better choice.
  const agents = await server.agents().catch(() => []);
  const kind = vscode.QuickPickItemKind.Separator;
  return [
    { label: "installed agents", kind },
    ...agents.map((agent) => ({ label: agent.title, description: "uses its own login; no key is needed", agent })),
    { label: "providers", kind },
    ...providers,
  ];
}

async function saveIfItAnswers(settings: Settings, server: Server, choice: ModelChoice): Promise<boolean> {
  const name = "baseUrl" in choice ? choice.model : choice.title;
  const fault = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Goal: testing the connection", cancellable: true },
    (_, cancelled) => tryOut(settings.binary, choice, cancelled),
  );
  if (fault === undefined) {
    return false;
  }
  if (fault) {
    const next = await vscode.window.showErrorMessage(
      `${name} did not answer.`,
      { modal: true, detail: fault },
      "Try again",
      "Save anyway",
    );
    if (next === "Try again") {
      // An agent is mended elsewhere, as by logging in, so there is nothing to ask again.
      return "baseUrl" in choice ? setUpModel(settings, server, choice) : saveIfItAnswers(settings, server, choice);
    }
    if (next !== "Save anyway") {
      return false;
    }
  }
  await settings.saveModel(choice);
  await server.reconfigure();
  void offer("info", fault ? `saved ${name}.` : `${name} answered, and the next run uses it.`);
  return true;
}

async function chooseEndpoint(
  settings: Settings,
  provider: Provider,
  previous?: Endpoint,
): Promise<Endpoint | undefined> {
  const baseUrl = provider.description ?? (await askAddress(previous?.baseUrl ?? settings.baseUrl));
  if (!baseUrl) {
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
