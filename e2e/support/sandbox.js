// A throwaway home and git project. Programs run there with an environment built from nothing.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const E2E = fileURLToPath(new URL("..", import.meta.url));

export const MOTH = resolve(process.env.MOTH_BIN ?? join(E2E, "../target/debug/moth"));

const DEADLINE_MS = 240_000;

function killGroup(child) {
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // It has already gone.
  }
}

/** Removed when test `t` ends, unless MOTH_E2E_KEEP is set. */
export async function createSandbox(t) {
  assert.ok(existsSync(MOTH), `${MOTH} is missing: run \`cargo build\`, or set MOTH_BIN`);
  const top = realpathSync(mkdtempSync(join(tmpdir(), "moth-e2e-")));
  const [home, project, temp] = ["home", "project", "tmp"].map((name) => join(top, name));
  for (const folder of [home, project, temp]) mkdirSync(folder);
  t.after(() => (process.env.MOTH_E2E_KEEP ? t.diagnostic(top) : rmSync(top, { recursive: true, maxRetries: 5 })));

  const path = [dirname(MOTH), join(E2E, "node_modules/.bin"), dirname(process.execPath), "/usr/bin", "/bin"];
  // No MOTH_HOME: some clients pass a server no variable but HOME and PATH.
  const env = { HOME: home, TMPDIR: temp, PATH: path.join(delimiter), SHELL: "/bin/bash", LANG: "C.UTF-8" };

  /** Runs a program to its end, and then ends whatever it left behind. */
  async function run(program, args, options = {}) {
    const child = spawn(program, args, {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    const ran = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (ran[name] += text));
    const deadline = setTimeout(killGroup, DEADLINE_MS, child);
    child.on("exit", () => killGroup(child));
    const [code] = await once(child, "close").finally(() => clearTimeout(deadline));
    return { code, ...ran };
  }

  /** The same, for a program that must succeed. Returns its stdout. */
  async function ok(program, args, options) {
    const { code, stdout, stderr } = await run(program, args, options);
    assert.equal(code, 0, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`);
    return stdout;
  }

  const git = (...args) => ok("git", ["-c", "user.name=test", "-c", "user.email=test@example.test", ...args]);
  await git("init", "-q", "-b", "main");

  return {
    top,
    home,
    project,
    env,
    run,
    ok,
    git,
    moth: (...args) => ok(MOTH, args),
    /** A relative path is in the project. Anything but a string is written as JSON. */
    write(file, content) {
      const target = resolve(project, file);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, typeof content === "string" ? content : JSON.stringify(content, null, 2));
    },
    read: (file) => readFileSync(resolve(project, file), "utf8"),
  };
}
