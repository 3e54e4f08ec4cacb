import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { bundledServer } = await importSource("binary.ts");

// The editor's test runs the package for this platform.
test("a Windows package holds the server where the extension looks for it", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "goal-vsix-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [server, vsix] = [join(folder, "goal-lsp"), join(folder, "goal.vsix")];
  writeFileSync(server, "the server");

  const options = { cwd: new URL("..", import.meta.url) };
  execFileSync("make", ["package", "TARGET=win32-x64", `SERVER=${server}`, `VSIX=${vsix}`], options);
  execFileSync("python3", ["-m", "zipfile", "--extract", vsix, folder]);

  assert.match(bundledServer("win32"), /\.exe$/);
  assert.equal(readFileSync(join(folder, "extension", bundledServer("win32")), "utf8"), "the server");
});
