// The plugin loaded from an overlay, with a Moth that is missing, hangs, dies or is overheard.

import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MOTH } from "../support/sandbox.js";
import { BUILD, ERROR, createStory, fromMoth } from "../support/story.js";
import { HARNESSES, PLUGIN, bash, converse, until } from "./harness.js";

const build = bash(BUILD);

function overlay(story, config) {
  cpSync(PLUGIN, join(story.top, "plugin"), { recursive: true });
  const file = join(story.top, "cordis.yml");
  story.write(file, [{ insert: [{ id: "moth", name: join(story.top, "plugin/host.js"), config }] }]);
  return { args: ["--patch", file] };
}

/** A program that notes its process id, and then becomes `command`. */
function watched(story, command) {
  const [binary, log] = ["watched", "pids"].map((name) => join(story.top, name));
  story.write(binary, `#!/bin/sh\necho $$ >> '${log}'\nexec ${command}\n`);
  chmodSync(binary, 0o755);
  return { binary, pids: () => story.read(log).trim().split("\n").map(Number) };
}

function isRunning(pid) {
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

async function assertCallsRunAlone(story, harness, config, last = build) {
  const { heard } = await converse(story, harness, [build, build, last], overlay(story, config));
  assert.equal(story.runs(), 3);
  assert.ok(heard[3].includes(ERROR), heard[3]);
  assert.equal(fromMoth(heard.join("\n")), "");
}

for (const harness of HARNESSES) {
  test(`harness ${harness.version}: calls run when the binary is missing`, async (t) => {
    const story = await createStory(t);
    await assertCallsRunAlone(story, harness, { binary: join(story.top, "missing") });
  });

  test(`harness ${harness.version}: calls run when the binary hangs, and it is ended`, async (t) => {
    const story = await createStory(t);
    const { binary, pids } = watched(story, "sleep 600");
    const first = () => until("it is ended", () => !isRunning(pids()[0]));
    await assertCallsRunAlone(story, harness, { binary, timeoutMs: 1000 }, { ...build, first });
  });

  test(`harness ${harness.version}: one process serves, is restarted if it dies, and ends with the harness`, async (t) => {
    const story = await createStory(t);
    // In a session of its own it is out of reach of the sandbox, which ends whatever the harness leaves behind.
    const { binary, pids } = watched(story, `setsid sh -c 'sleep 2; exec "$0" "$@"' '${MOTH}' "$@"`);
    // A remedy that never comes must not keep the harness from ending.
    story.write(join(story.home, ".config/moth/config.toml"), "[model]\nharness = true\ntimeout_seconds = 600\n");
    const options = { ...overlay(story, { binary, timeoutMs: 60_000 }), remedy: () => new Promise(() => {}) };
    async function first() {
      assert.equal(pids().length, 1);
      process.kill(pids()[0], "SIGKILL");
      await until("it has died", () => !isRunning(pids()[0]));
    }
    const { heard, asked } = await converse(story, harness, [build, build, { ...build, first }], options);
    assert.match(heard[0], /mnemosyne_learn/, "the first request has the tools, though Moth was slow to start");
    assert.equal(asked.length, 1);
    assert.match(fromMoth(heard[3]), /^Moth blocked/);
    assert.equal(pids().length, 2);
    await until("no process is left", () => !pids().some(isRunning));
  });

  test(`harness ${harness.version}: the end of a job is sent with its duration`, async (t) => {
    const story = await createStory(t);
    const log = join(story.top, "sent");
    const { binary } = watched(story, `tee '${log}' | '${MOTH}' "$@"`);
    const output = {
      name: "job_output",
      first: (request) => (output.input.job_id = request.match(/started background job ([\w-]+)/)[1]),
      input: { wait: true },
    };
    const job = bash("sleep 1; exit 4", { run_in_background: true });
    await converse(story, harness, [job, output], overlay(story, { binary }));
    const sent = story.read(log).trim().split("\n");
    const timed = sent.map((line) => JSON.parse(line)).filter((event) => "seconds" in event);
    assert.deepEqual(
      timed.map(({ event, exit_code }) => [event, exit_code]),
      [["job_ended", 4]],
    );
    assert.ok(timed[0].seconds > 0.5 && timed[0].seconds < 60, String(timed[0].seconds));
  });
}
