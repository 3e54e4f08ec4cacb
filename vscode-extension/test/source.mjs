import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Imports a file of src/ that does not need VS Code. */
export async function importSource(name) {
  const entry = fileURLToPath(new URL(`../src/${name}`, import.meta.url));
  const { outputFiles } = await build({ entryPoints: [entry], format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
