// Starts the MCP server that its arguments name, and fails unless it analyses an error. Called by scripts/test-packages.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const [program, ...args] = process.argv.slice(2);
const server = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], timeout: 120_000 });
const ended = once(server, "close");
const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();

/** @param {object} message */
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
async function ask(method, params) {
  send({ id: method, method, params });
  const { value, done } = await lines.next();
  assert.ok(!done, `the server ended without answering ${method}`);
  return JSON.parse(value).result ?? assert.fail(value);
}

await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "check", version: "1" } });
send({ method: "notifications/initialized" });

/** @type {{ tools: { name: string }[] }} */
const { tools } = await ask("tools/list", {});
assert.deepEqual(tools.map(({ name }) => name).sort(), ["analyze_error", "remember_fix_result"]);

const error_output = "ModuleNotFoundError: No module named 'yaml'";
const analysis = await ask("tools/call", { name: "analyze_error", arguments: { error_output } });
assert.equal(analysis.structuredContent.stack, "python");

server.stdin.end();
assert.deepEqual(await ended, [0, null]);
