import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { bundledServer } from "./binary";

/** The variable in which the server gets the key from SecretStorage. */
const keyVariable = "GOAL_EDITOR_API_KEY";

/** All that a server is started with. */
export interface Launch {
  binary: string;
  /** The keys of the config file. */
  options: Record<string, unknown>;
  env: Record<string, string>;
}

export interface ModelChoice {
  baseUrl: string;
  model: string;
  key: string;
}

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

  saveModel(choice: ModelChoice): Promise<void> {
    const saved = this.write(choice);
    this.saving = Promise.allSettled([saved]);
    return saved;
  }

  private async write({ baseUrl, model, key }: ModelChoice): Promise<void> {
    const { secrets } = this.context;
    await (key ? secrets.store(secretName(baseUrl), key) : secrets.delete(secretName(baseUrl)));
    const settings = vscode.workspace.getConfiguration("goal");
    if (baseUrl !== this.baseUrl && userValue("apiKeyEnv")) {
      // That variable holds the old address's key.
      await settings.update("apiKeyEnv", undefined, vscode.ConfigurationTarget.Global);
    }
    await settings.update("baseUrl", baseUrl, vscode.ConfigurationTarget.Global);
    await settings.update("model", model, vscode.ConfigurationTarget.Global);
  }
}

function userValue<T>(name: string): T | undefined {
  return vscode.workspace.getConfiguration("goal").inspect<T>(name)?.globalValue;
}

/** A key is kept under its address, so a change of address never carries it along. */
function secretName(baseUrl: string): string {
  return `key ${baseUrl.trim().replace(/\/+$/, "")}`;
}
