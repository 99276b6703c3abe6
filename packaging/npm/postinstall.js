// Swaps each launcher for a link to its native program, so that a hook that calls `moth` by name starts no Node.

import { renameSync, symlinkSync } from "node:fs";
import { dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { locate } from "./native.js";

// Other package managers, and npm on Windows, wrap a launcher in a script that hands it to Node.
const runsLaunchersDirectly = process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/");

for (const program of runsLaunchersDirectly ? ["moth", "moth-mcp"] : []) {
  const [launcher, native] = [fileURLToPath(new URL(`bin/${program}.js`, import.meta.url)), locate(program)];
  if (!native) continue;
  try {
    symlinkSync(relative(dirname(launcher), native), `${launcher}.link`);
    renameSync(`${launcher}.link`, launcher);
  } catch {
    // The launcher still works.
  }
}
