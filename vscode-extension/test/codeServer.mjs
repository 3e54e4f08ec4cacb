import { execFile, execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const patience = 180_000;

const prefix = fileURLToPath(new URL("../../.tools/code-server", import.meta.url));
const pathWithoutAgents = fileURLToPath(new URL("../../scripts/path-without-agents.sh", import.meta.url));

const quietSettings = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.hover.enabled": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off", comments: "off", strings: "off" },
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.enableExperiments": false,
  "workbench.hover.delay": 3_600_000,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Returns the condition's first truthy value. */
export async function until(what, condition) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await pause(50)) {
    const value = await condition();
    if (value) {
      return value;
    }
  }
  throw new Error(`timed out waiting until ${what}`);
}

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** Real VS Code, served on loopback from a home of its own, so that no key or setting of the developer's gets in. */
export class CodeServer {
  #process;

  /** Its PATH starts with HOME/bin, and has no coding agent until a test puts one there. */
  async start({ home, vsix, env, settings }) {
    writeFiles(home, { "code/User/settings.json": JSON.stringify({ ...quietSettings, ...settings }) });
    const PATH = `${join(home, "bin")}:${execFileSync(pathWithoutAgents, [join(home, "path")])}`;
    // Without VSCODE_CLI, extensions would get the PATH of a login shell.
    const options = { cwd: home, env: { PATH, VSCODE_CLI: "1", HOME: home, EXTENSIONS_GALLERY: "{}", ...env } };
    // The code-server script would take node from PATH, which may be too old for extensions to start.
    const node = join(prefix, "bin/node");
    const common = [join(prefix, "share/code-server/out/node/entry.js"), "--user-data-dir", join(home, "code")];
    await promisify(execFile)(node, [...common, "--install-extension", vsix], options);

    const quiet = ["telemetry", "update-check", "proxy", "getting-started-override"].map((name) => `--disable-${name}`);
    const args = [...common, ...quiet, "--bind-addr", "127.0.0.1:0", "--auth", "none"];
    this.#process = spawn(node, args, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    process.on("exit", () => this.stop());
    let output = "";
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream.on("data", (data) => {
        output += data;
      });
    }
    this.url = await until("code-server listens", () => {
      if (this.#process.exitCode !== null) {
        throw new Error(`code-server ended: ${output}`);
      }
      return output.match(/HTTP server listening on (\S+)\s/)?.[1];
    });
  }

  /** Ends its process group, which holds the extension host and goal-lsp. */
  stop() {
    if (this.#process?.exitCode === null) {
      process.kill(-this.#process.pid, "SIGKILL");
    }
    this.#process = undefined;
  }
}
