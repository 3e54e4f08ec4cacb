// Drives the built VSIX in real VS Code. The steps share one window and run in order.
// GOAL_SCREENSHOTS names a folder for pictures of the way.
await import("./firstUse.mjs");
await import("./everyday.mjs");
await import("./severalFiles.mjs");
await import("./settings.mjs");
