// The plugin, fed with what OpenCode really sent it. `story.test.js` runs it inside OpenCode.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Moth } from "../plugins/opencode/moth.js";
import { MOTH, createSandbox } from "./support/sandbox.js";

const FIXTURES = new URL("../tests/fixtures/clients/opencode/", import.meta.url);
const PROJECT = "/home/dev/project";

const fixture = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, FIXTURES), "utf8"));

/** Loads the plugin with this shell script as `moth`. */
async function load(t, script) {
  const sandbox = await createSandbox(t);
  const program = join(sandbox.top, "bin/moth");
  sandbox.write(program, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`);
  if (script) chmodSync(program, 0o755);
  process.env = { HOME: sandbox.home, PATH: join(sandbox.top, "bin") };
  const hooks = await Moth({ directory: PROJECT });
  return { sandbox, play: ({ hook, input, output }) => hooks[hook]?.(input, output) };
}

const before = (kind, input) => [{ event: "before_call", kind, ...(input && { input }) }];
const after = (kind, fields) => [{ event: "after_call", kind, ...fields }];
const passed = (kind, fields) => after(kind, { ok: true, ...fields });
const failed = (kind, output, fields) => after(kind, { ok: false, output, ...fields });
const threw = (kind, output, fields) => failed(kind, output, { ending: "finished", ...fields });
const APP = `${PROJECT}/app.txt`;

const EXPECTED = {
  "api-error-400": [{ event: "agent_error", message: "APIError: bad request" }],
  "api-retry-503": [],
  "doom-loop-asked": [],
  "error-denied-by-plugin": threw("shell", "DENY-REASON use a < b"),
  "error-edit-missing-file": threw("edit", /missing.txt not found/),
  "error-edit-not-found": threw("edit", /^Could not find oldString/),
  "error-invalid-args": threw("read", /invalid arguments/),
  "error-mcp-is-error": threw("other", "connection refused: db:5432", { tool: "stub_is_error" }),
  "error-mcp-rpc-error": threw("other", /store is locked/),
  "error-patch-not-found": threw("edit", /^apply_patch verification failed/),
  "error-permission-rejected": failed("read", /rejected/, { ending: "refused", seconds: undefined }),
  "error-read-missing": threw("read", /^File not found/, { seconds: 0.022 }),
  "error-shell-bad-workdir": threw("shell", /^NotFound/, { cwd: `${PROJECT}/nope` }),
  "error-shell-signal": threw("shell", /ChildProcess.kill/, { seconds: 2.128 }),
  "plugin-init": [],
  "post-edit-success": passed("edit", { input: { file_path: APP, old_string: "beta", new_string: "gamma" } }),
  "post-invalid-json": failed("read", /JSON parsing failed/, { tool: "read" }),
  "post-mcp-invalid-args": passed("other"),
  "post-mcp-structured": passed("other"),
  "post-mcp-success": passed("other", { input: { text: "x" } }),
  "post-patch-success": passed("edit"),
  "post-read-success": passed("read", { output: "" }),
  "post-shell-exit-1-silent": failed("shell", "", { exit_code: 1 }),
  "post-shell-exit-3": failed("shell", "building\nerror: linker cc not found\n", { exit_code: 3, call: "call_2_0" }),
  "post-shell-long-output": failed("shell", /^6402\n[\d\n]+8400\n$/, { exit_code: 4 }),
  "post-shell-not-found": failed("shell", /command not found/, { exit_code: 127 }),
  "post-shell-success": passed("shell", { exit_code: 0, output: "hello\n", seconds: undefined }),
  "post-shell-timeout": failed("shell", /^started\s*$/, { ending: "timed_out" }),
  "post-shell-workdir": failed("shell", /nope/, { exit_code: 2, input: { command: "ls nope" } }),
  "post-unknown-tool": failed("other", /unavailable tool/, { tool: "no_such_tool" }),
  "post-write-success": passed("write", { input: { file_path: `${PROJECT}/new.txt`, content: "x\n" } }),
  "pre-edit-not-found": before("edit", { file_path: APP, old_string: "zzz", new_string: "gamma" }),
  "pre-invalid-args": before("read", { path: 7 }),
  "pre-mcp-is-error": before("other", { text: "x" }),
  "pre-patch-not-found": before("edit", {
    patch: fixture("pre-patch-not-found").output.args.patchText,
    file_paths: [APP],
    old_string: "zzz",
    new_string: "gamma",
  }),
  "pre-read-missing": before("read", { file_path: `${PROJECT}/missing.txt` }),
  "pre-shell-exit-3": before("shell"),
  "pre-shell-success": before("shell", { command: "echo hello" }),
  "pre-shell-workdir": before("shell", { command: "ls nope" }),
  "session-start": [],
  "session-start-subagent": [],
  "transform-after-read-missing": [],
  "turn-end": [],
  "user-prompt": [{ event: "session_start" }, { event: "prompt" }],
};

/** The real binary, with a record of both directions. */
async function loadRecorded(t) {
  const { sandbox, play } = await load(t, `tee -a "$HOME/sent" | "${MOTH}" "$@" | tee -a "$HOME/replies"`);
  return async (...payloads) => {
    const logs = ["sent", "replies"].map((name) => join(sandbox.home, name));
    for (const log of logs) sandbox.write(log, "");
    for (const payload of payloads) await play(payload);
    const [sent, replies] = logs.map((log) => sandbox.read(log).split("\n").filter(Boolean).map((line) => JSON.parse(line)));
    assert.deepEqual(
      replies.map((reply) => reply.error),
      sent.map(() => undefined),
    );
    return sent;
  };
}

test("every captured payload gives its events", async (t) => {
  const eventsOf = await loadRecorded(t);
  const names = readdirSync(FIXTURES).map((file) => file.replace(".json", ""));
  assert.deepEqual(names.sort(), Object.keys(EXPECTED).sort());
  for (const name of names) {
    const events = await eventsOf(fixture(name));
    assert.equal(events.length, EXPECTED[name].length, name);
    EXPECTED[name].forEach((expected, index) => {
      for (const [field, value] of Object.entries({ client: "opencode", cwd: PROJECT, ...expected })) {
        (value instanceof RegExp ? assert.match : assert.deepEqual)(events[index][field], value, `${name}: ${field}`);
      }
    });
  }
});

test("a failure whose times give no duration is sent without one", async (t) => {
  const eventsOf = await loadRecorded(t);
  const payload = fixture("error-shell-signal");
  for (const time of [undefined, { start: 5 }, { start: 5, end: 4 }]) {
    payload.input.event.properties.part.state.time = time;
    const [{ ok, seconds }] = await eventsOf(payload);
    assert.deepEqual({ ok, seconds }, { ok: false, seconds: undefined });
  }
});

test("a subagent's calls belong to its parent's session, and its prompt is no human's", async (t) => {
  const eventsOf = await loadRecorded(t);
  const [created, prompt, call] = ["session-start-subagent", "user-prompt", "pre-shell-success"].map(fixture);
  const { id, parentID } = created.input.event.properties.info;
  prompt.input.sessionID = call.input.sessionID = id;
  const events = await eventsOf(created, prompt, call);
  assert.deepEqual(
    events.map(({ event, session, agent }) => [event, session, agent]),
    [["before_call", parentID, id]],
  );
});

for (const [fault, script] of [
  ["cannot be run", ""],
  ["crashes", "echo panicked; exit 101"],
  ["answers null", "echo null"],
  ["hangs", 'echo $$ > "$HOME/pid"; exec sleep 600'],
]) {
  test(`the call goes ahead untouched when the binary ${fault}`, async (t) => {
    const { sandbox, play } = await load(t, script);
    await play(fixture("pre-shell-exit-3"));
    const returned = fixture("post-shell-exit-3");
    await play(returned);
    assert.deepEqual(returned, fixture("post-shell-exit-3"));
    if (fault === "hangs") assert.throws(() => process.kill(Number(sandbox.read(join(sandbox.home, "pid"))), 0), /ESRCH/);
  });
}
