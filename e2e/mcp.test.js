// The server as the official TypeScript SDK sees it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { MOTH, createSandbox } from "./support/sandbox.js";

const traceback = (root, line) => `Traceback (most recent call last):
  File "${root}/app/main.py", line ${line}, in <module>
    import yaml
ModuleNotFoundError: No module named 'yaml'
`;

/** Starts a server, hands `use` a function that calls its tools, and stops the server. */
async function withServer(cwd, env, use) {
  const client = new Client({ name: "moth-e2e", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: MOTH, args: ["mcp"], cwd, env }));
  try {
    // Once it has the list, the SDK checks each result against the tool's output schema.
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name).sort(), ["analyze_error", "remember_fix_result"]);
    return await use(async (name, input) => {
      const result = await client.callTool({ name, arguments: input });
      assert.ok(!result.isError, JSON.stringify(result));
      return result.structuredContent;
    });
  } finally {
    await client.close();
  }
}

test("fixes recorded after a restart come back in a clone, on another machine", async (t) => {
  const { top, project, env, git } = await createSandbox(t);
  const command = "python app/main.py";
  const [inVain, cure] = ["Ran pip install yaml", "Added PyYAML to requirements.txt and installed it"];

  const first = await withServer(project, env, (call) =>
    call("analyze_error", { error_output: traceback(project, 3), command }),
  );
  assert.equal(first.stack, "python");
  assert.deepEqual(first.prior_project_fixes, []);
  assert.equal(await git("status", "--porcelain"), "", "analysing writes nothing in the project");

  // Started elsewhere, so only the analysis id can lead back to the project.
  await withServer(env.TMPDIR, env, async (call) => {
    const { analysis_id, fingerprint, stack } = first;
    for (const [fix_attempted, verification_result] of [
      [inVain, "failed"],
      [cure, "passed"],
    ]) {
      const input = { analysis_id, fingerprint, stack, fix_attempted, verification_result };
      const { recorded } = await call("remember_fix_result", { ...input, verification_command: command });
      assert.equal(recorded, true);
    }
  });

  const clone = join(top, "clone");
  await git("add", ".moth");
  await git("commit", "-qm", "Share the fixes");
  await git("clone", "-q", project, clone);
  const again = await withServer(clone, { ...env, MOTH_HOME: join(top, "other-machine") }, (call) =>
    call("analyze_error", { error_output: traceback(clone, 41), command }),
  );
  assert.equal(again.fingerprint, first.fingerprint);
  const mentioned = (list) => [inVain, cure].filter((fix) => JSON.stringify(list).includes(fix));
  assert.deepEqual(mentioned(again.prior_project_fixes), [cure]);
  assert.deepEqual(mentioned(again.avoid), [inVain]);
});
