// Finds and starts the native programs, which npm installs as one optional package for each platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";

const PLATFORM_PACKAGE = `moth-mcp-${process.platform}-${process.arch}`;

/**
 * @param {string} program
 * @returns {string | undefined} Its path, if this platform's package is installed.
 */
export function locate(program) {
  const file = process.platform === "win32" ? `${program}.exe` : program;
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/bin/${file}`);
  } catch {
    return undefined;
  }
}

/** @param {string} reason */
function fail(reason) {
  console.error(`moth: ${reason}`);
  process.exitCode = 1;
}

/**
 * Runs the program with this process's arguments, streams and signals, and ends as it ends.
 * @param {string} program
 */
export function launch(program) {
  const path = locate(program);
  if (!path) {
    return fail(`${PLATFORM_PACKAGE} is not installed. Reinstall with optional dependencies, or \`cargo install moth-mcp\`.`);
  }
  const child = spawn(path, process.argv.slice(2), { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(error.message));
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 1;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
