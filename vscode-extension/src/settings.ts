import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { bundledServer } from "./binary";
import type { Agent } from "./protocol";

/** The variable in which the server gets the key from SecretStorage. */
const keyVariable = "GOAL_EDITOR_API_KEY";

/** All that a server is started with. */
export interface Launch {
  binary: string;
  /** The keys of the config file. */
  options: Record<string, unknown>;
  env: Record<string, string>;
}

export interface Endpoint {
  baseUrl: string;
  model: string;
  key: string;
}

/** What writes the changes: a model at an address, or a coding agent. */
export type ModelChoice = Endpoint | Agent;

/** The user's own settings. A workspace's are never read, so a repository cannot choose where code or keys go. */
export class Settings {
  /** A model is saved in several writes, and no server may start with half of them. */
  private saving: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {}

  async launch(): Promise<Launch> {
    await this.saving;
    const options: Launch["options"] = {};
    for (const id of Object.keys(this.context.extension.packageJSON.contributes.configuration.properties)) {
      const name = id.slice("goal.".length);
      if (name !== "serverPath") {
        // Defaults stay unsent, or they would override the environment and the config file.
        options[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] = userValue(name);
      }
    }
    const key = await this.keyFor(this.baseUrl);
    if (!key) {
      return { binary: this.binary, options, env: {} };
    }
    return { binary: this.binary, options: { ...options, api_key_env: keyVariable }, env: { [keyVariable]: key } };
  }

  get binary(): string {
    const chosen = userValue<string>("serverPath")?.trim();
    if (!chosen) {
      return this.context.asAbsolutePath(bundledServer(process.platform));
    }
    // A relative path starts at home, never in the workspace.
    return path.resolve(homedir(), chosen.replace(/^~[\\/]/, ""));
  }

  get baseUrl(): string {
    return userValue<string>("baseUrl") ?? "";
  }

  async keyFor(baseUrl: string): Promise<string> {
    return (baseUrl && (await this.context.secrets.get(secretName(baseUrl)))) || "";
  }

  /** An agent replaces the address, which would otherwise still get the files to judge. The key stays stored. */
  saveModel(choice: ModelChoice): Promise<void> {
    const saved = "baseUrl" in choice ? this.writeEndpoint(choice) : writeChoice({ agent: choice.name });
    this.saving = Promise.allSettled([saved]);
    return saved;
  }

  private async writeEndpoint({ baseUrl, model, key }: Endpoint): Promise<void> {
    const { secrets } = this.context;
    await (key ? secrets.store(secretName(baseUrl), key) : secrets.delete(secretName(baseUrl)));
    // That variable holds the key of the address that was set with it.
    const apiKeyEnv = baseUrl === this.baseUrl ? userValue<string>("apiKeyEnv") : undefined;
    await writeChoice({ apiKeyEnv, baseUrl, model });
  }
}

const choiceSettings = ["agentCommand", "agent", "apiKeyEnv", "baseUrl", "model"] as const;

/** Sets the settings that choose a model, and removes those that are not given. */
async function writeChoice(values: Partial<Record<(typeof choiceSettings)[number], string>>): Promise<void> {
  for (const name of choiceSettings.filter((name) => userValue(name) !== values[name])) {
    await vscode.workspace.getConfiguration("goal").update(name, values[name], vscode.ConfigurationTarget.Global);
  }
}

function userValue<T>(name: string): T | undefined {
  return vscode.workspace.getConfiguration("goal").inspect<T>(name)?.globalValue;
}

/** A key is kept under its address, so a change of address never carries it along. */
function secretName(baseUrl: string): string {
  return `key ${baseUrl.trim().replace(/\/+$/, "")}`;
}
