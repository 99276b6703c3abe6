// The two versions of DeepSeek Harness, and a scripted model for them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "../support/model.js";
import { APIS } from "../support/wire.js";

export const PLUGIN = join(import.meta.dirname, "../../plugins/dsh");

const RUNTIME = join(import.meta.dirname, "../../target/dsh/python/deepseek_harness_runtime/runtime");
const runtime = readdirSync(RUNTIME).find((name) => /^deepseek-harness-sdk-runtime-\w+-\w+$/.test(name));

export const HARNESSES = [
  {
    version: "0.1",
    command: [process.execPath, join(import.meta.dirname, "node_modules/@deepseek-ai/dsh/lib/bin.js")],
  },
  { version: "0.2", command: [join(RUNTIME, runtime)] },
];

export const bash = (command, more) => ({ name: "bash", input: { command, description: "Run it", ...more } });
export const read = (file_path) => ({ name: "read", input: { file_path } });
export const edit = (file_path, old_string, new_string) => ({
  name: "edit",
  input: { file_path, old_string, new_string },
});

export const environment = (sandbox, model) => ({
  DSH_HOME: join(sandbox.home, ".dsh"),
  DEEPSEEK_BASE_URL: model.url,
  DEEPSEEK_API_KEY: "dummy",
  DSH_TELEMETRY_DISABLED: "1",
  DSH_PERMISSION_MODE: "danger-full-access",
});

export async function until(what, check) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(100)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting until ${what}`);
}

/**
 * The scripted model, with two additions. A step's `first` gets the request, and is awaited before the step is played.
 * A request for a remedy goes to `remedy`, which resolves to `{ text }` or `{ status }`, and is kept in `asked`.
 */
export async function startProvider(steps, remedy) {
  const played = [];
  const model = await startModel(played);
  const [asked, faults] = [[], []];

  async function answer(request) {
    const body = await json(request);
    const whole = JSON.stringify(body);
    // Harness 0.2 sends the provider its raw log as well, which is no part of the conversation.
    delete body.dsh_session_log;
    const api = APIS.find(({ path }) => request.url.endsWith(path));
    if (api.offersTools(body)) {
      const { first, ...step } = steps[played.length] ?? {};
      await first?.(whole);
      played.push(Object.keys(step).length > 0 ? step : undefined);
    } else if (whole.includes("You advise a coding agent")) {
      asked.push(whole);
      const { text, status } = await remedy(whole);
      if (status) return Response.json({ error: { message: "Too many requests" } }, { status });
      return new Response(api.encode({ text }, body, "remedy"), { headers: { "content-type": "text/event-stream" } });
    }
    return fetch(model.url + request.url, { method: "POST", body: JSON.stringify(body) });
  }

  const server = createServer(async (request, response) => {
    const answered = await answer(request).catch((fault) => {
      faults.push(fault);
      return new Response(null, { status: 400 });
    });
    response.writeHead(answered.status, { "content-type": answered.headers.get("content-type") ?? "text/plain" });
    response.end(await answered.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    ...model,
    asked,
    faults,
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
      model.close();
    },
  };
}

/** Starts the harness, plays one session, and lets the harness end. */
export async function converse(sandbox, { command: [program, ...start] }, steps, { remedy, args = [], code = 0 } = {}) {
  const model = await startProvider(steps, remedy);
  const env = environment(sandbox, model);
  const ran = await sandbox
    .run(program, [...start, "--profile", "headless", ...args, "Go."], { env })
    .finally(model.close);
  assert.ifError(model.faults[0]);
  assert.equal(ran.code, code, ran.stdout + ran.stderr);
  assert.ok(model.heard.length >= steps.length, `the session ended early\n${ran.stdout}${ran.stderr}`);
  return model;
}
