// Puts the harness's tool calls and results in the terms of Moth's event stream.

import { resolve } from "node:path";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{ ok: boolean | null, output: string, exit_code?: number | null, ending?: string, seconds?: number }} Result
 */

const KINDS = new Map([
  ["bash", "shell"],
  ["pwsh", "shell"],
  ["read", "read"],
  ["edit", "edit"],
  ["write", "write"],
  ["glob", "search"],
  ["grep", "search"],
]);

const EDITOR_KINDS = new Map([
  ["view", "read"],
  ["create", "write"],
]);

/** How the harness words an approval that was not given. */
const NOT_APPROVED = /^(the user rejected |approval for .* was cancelled|.* requires approval)/;

/** @param {Json[] | undefined} content */
export const textOf = (content) => (content ?? []).map((block) => block.text ?? "").join("\n");

/**
 * @param {Json} exec
 * @param {string} folder The agent's working directory.
 * @returns {Json}
 */
export function describeCall({ callId, name, arguments: given }, folder) {
  const call = { call: callId, tool: name, kind: KINDS.get(name) ?? "other", cwd: folder };
  // Arguments that could not be parsed arrive as a string.
  if (typeof given !== "object" || Array.isArray(given)) return { ...call, input: { arguments: given } };
  const input = given ?? {};
  if (name === "str_replace_editor") {
    const { command, path: file_path, old_str: old_string, new_str: new_string, file_text: content, ...rest } = input;
    const kind = EDITOR_KINDS.get(command) ?? "edit";
    return { ...call, kind, input: { ...rest, file_path, old_string, new_string, content } };
  }
  if (call.kind !== "shell") return { ...call, input };
  if (typeof input.command !== "string") return { ...call, kind: "other", input };
  const { command, sandbox_permissions } = input;
  // What these say does not matter, but the harness refuses a call without them: adding one makes another call.
  const missing = ["description", ...(sandbox_permissions ? ["justification"] : [])].filter((name) => !input[name]);
  const cwd = typeof input.workdir === "string" ? resolve(folder, input.workdir) : folder;
  return { ...call, cwd, input: { command, sandbox_permissions, missing } };
}

/**
 * The `minimal` preset's shell lives on between calls, and answers in prose.
 * @param {string} text
 * @returns {Result}
 */
function persistentShellResult(text) {
  if (text.startsWith("Your command timed out")) return { ok: false, output: text, ending: "timed_out" };
  const marker = /\[exit code: (\d+)\]\s*$/.exec(text);
  if (marker) return { ok: false, exit_code: Number(marker[1]), output: text.slice(0, marker.index) };
  return { ok: text.includes("shell was reset") ? null : true, output: text };
}

/**
 * @param {Json} call As `describeCall` gave it.
 * @param {Json} result
 * @returns {Result}
 */
export function describeResult(call, { isError, error, value, content }) {
  if (isError) {
    const output = String(error?.message ?? textOf(content));
    const code = String(error?.info?.code);
    if (code === "ABORTED_BEFORE_DISPATCH" || NOT_APPROVED.test(output))
      return { ok: false, output, ending: "refused" };
    return { ok: false, output, ending: { ABORTED: "cancelled", TOOL_TIMEOUT: "timed_out" }[code] };
  }
  if (call.kind !== "shell") return { ok: true, output: "" };
  if (typeof value === "string") return persistentShellResult(value);
  if (value?.jobId) return { ok: null, output: "", ending: "background" };
  if (value?.kind !== "foreground") return { ok: null, output: textOf(content) };

  const { exitCode, signal, timedOut, aborted, stdout, stderr, sandbox } = value;
  const printed = [stdout.text, stderr.text, signal && !timedOut ? `killed by signal: ${signal}` : ""];
  // The command itself reports a sandbox's refusal as a fault of file permissions.
  const refusal = sandbox?.denied && textOf(content).match(/^\[sandbox: .*/gm);
  const output = (refusal || printed.filter(Boolean)).join("\n");
  const ending = timedOut ? "timed_out" : aborted ? "cancelled" : undefined;
  return { ok: exitCode === 0, exit_code: exitCode, output, ending };
}

/**
 * The job whose end a `job_output` or `job_kill` result shows.
 * @param {Json} result
 * @returns {{ id: string, result: Result } | undefined}
 */
export function jobInResult({ value }) {
  const { id, status, detail } = value?.job ?? {};
  if (!id || status === "running") return undefined;
  return { id, result: { ...jobResult(detail, value.text ?? ""), seconds: secondsOf(value.job) } };
}

/**
 * The harness times its jobs, and no other call.
 * @param {Json} job
 */
function secondsOf({ startedAt, finishedAt }) {
  const seconds = (finishedAt - startedAt) / 1000;
  return Number.isFinite(seconds) && seconds >= 0 ? seconds : undefined;
}

/**
 * The job whose end a notice announces. A failure is left until its output is read, since the notice has none.
 * @param {Json} message
 * @returns {{ id: string, result: Result } | undefined}
 */
export function jobInNotice({ source, content }) {
  if ((source?.plugin ?? source?.kind) !== "tool-jobs") return undefined;
  const [, id, status] = /^background job (\S+) [^]*\[status: (.*?)\]/.exec(textOf(content)) ?? [];
  const result = jobResult(status, "");
  return id && result.ok !== false ? { id, result } : undefined;
}

/**
 * @param {string | undefined} status
 * @param {string} output
 * @returns {Result}
 */
function jobResult(status, output) {
  const code = /exit code: (\d+)/.exec(status ?? "")?.[1];
  return code ? { ok: code === "0", exit_code: Number(code), output } : { ok: null, output, ending: "cancelled" };
}
