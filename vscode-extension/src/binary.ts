/** The server's place in the package. The Makefile puts it there. */
export function bundledServer(platform: string): string {
  return platform === "win32" ? "dist/goal-lsp.exe" : "dist/goal-lsp";
}
