// Captured results that a live run cannot give on every machine, put through the translation and the real binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { describeCall, describeResult, jobInResult } from "../../plugins/dsh/calls.js";
import { MOTH, createSandbox } from "../support/sandbox.js";

for (const [name, category] of [
  ["shell-sandbox-denied", "guard"],
  ["invalid-json", "schema"],
]) {
  test(`${name} is a lesson under ${category}`, async (t) => {
    const { project, env, moth } = await createSandbox(t);
    const { exec, result } = JSON.parse(readFileSync(`${import.meta.dirname}/fixtures/${name}.result.json`));
    const call = describeCall(exec, project);
    const input = JSON.stringify({ event: "after_call", session: "one", ...call, ...describeResult(call, result) });
    execFileSync(MOTH, ["hook", "generic"], { input, env });
    assert.equal(JSON.parse(await moth("status", "--json")).lessons[0].category, category);
  });
}

test("a job whose times give no duration ends without one", () => {
  for (const times of [{}, { startedAt: 5 }, { startedAt: 5, finishedAt: 4 }]) {
    const { result } = jobInResult({ value: { job: { id: "1", status: "failed", detail: "exit code: 1", ...times } } });
    assert.deepEqual(result, { ok: false, exit_code: 1, output: "", seconds: undefined });
  }
});
