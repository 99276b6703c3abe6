// Mnemosyne, Moth's plugin for DeepSeek Harness. It carries events to `moth hook generic`, and decides nothing.
//
// Invariant: nothing here throws into the harness, where an exception fails the call and a stray rejection is fatal.

import { randomUUID } from "node:crypto";
import { describeCall, describeResult, jobInNotice, jobInResult } from "./calls.js";
import { openStream } from "./stream.js";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {Record<string, any>} Context The harness's services. It is not imported, so its types are not at hand.
 * @typedef {ReturnType<typeof openStream>["ask"]} Ask
 */

export const name = "moth";
export const inject = ["tools"];

/** Text that Moth cannot supply, since it is for when Moth does not answer. */
const NO_ANSWER = "Moth is switched off or did not answer. Run `moth doctor` in a terminal.";

/**
 * @param {Context} ctx
 * @param {{ binary?: string, timeoutMs?: number }} [config]
 */
export async function apply(ctx, config) {
  const { ask, close } = openStream(config?.binary ?? "moth", config?.timeoutMs ?? 5000);
  ctx.effect(() => close);
  ctx.inject(["commands"], (/** @type {Context} */ ctx) => offerCommand(ctx, ask));
  ctx.inject(["connection"], (/** @type {Context} */ ctx) => serveCard(ctx, ask));
  watchAgents(ctx, ask);
  await quietly(() => offerTools(ctx, ask));
}

/**
 * @template Value
 * @param {() => Value} work
 * @returns {Promise<Awaited<Value> | undefined>}
 */
async function quietly(work) {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

/**
 * A message for the model. The chat shows its first line.
 * @param {string} text
 */
function notice(text) {
  const source = { kind: "plugin:moth", form: "notice", summary: text.split("\n", 1)[0] };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

/**
 * From 0.2 on, an agent can change its working directory.
 * @param {Context} ctx
 * @param {Json} session
 * @returns {string}
 */
const folderOf = (ctx, session) => ctx.get("workingDirectory")?.get(session) ?? session.header.cwd ?? process.cwd();

/**
 * @param {Context} ctx
 * @param {Ask} ask
 */
function watchAgents(ctx, ask) {
  /** Sessions whose model still has its start brief. @type {WeakSet<Json>} */
  const briefed = new WeakSet();
  /** Sessions whose shell keeps a folder of its own, which no call shows. @type {WeakSet<Json>} */
  const persistent = new WeakSet();
  /** What is known of each call under way. @type {WeakMap<Json, { call: Json, denied: boolean, context?: string }>} */
  const calls = new WeakMap();
  /** The call that started each background job. @type {Map<string, string>} */
  const jobs = new Map();
  const unloading = new AbortController();
  ctx.effect(() => () => unloading.abort());

  /**
   * @param {string} event
   * @param {Json} agent
   * @param {Json} [fields]
   * @returns {Promise<Json>}
   */
  async function send(event, agent, fields) {
    const { origin, parentSession } = agent.session.header;
    const who = origin === "subagent" ? { session: parentSession, agent: agent.id } : { session: agent.id };
    const reply = (await ask({ event, client: "dsh", cwd: folderOf(ctx, agent.session), ...who, ...fields })) ?? {};
    if (reply.remedy_request) void quietly(() => writeRemedy(agent, reply.remedy_request));
    return reply;
  }

  /**
   * @param {Json} agent
   * @param {Json} request
   */
  async function writeRemedy(agent, request) {
    const timeout = AbortSignal.timeout(request.timeout_seconds * 1000);
    const signal = AbortSignal.any([timeout, unloading.signal]);
    const answer = await askProvider(ctx, agent, request, signal).catch((error) => ({ error: String(error) }));
    await send("model_remedy", agent, { fingerprint: request.fingerprint, ...answer, timed_out: timeout.aborted });
  }

  /**
   * @param {Json} agent
   * @param {{ id: string, result: Json } | undefined} job
   */
  async function endJob(agent, job) {
    const call = job && jobs.get(job.id);
    if (!call) return undefined;
    jobs.delete(job.id);
    return (await send("job_ended", agent, { call, ...job.result })).context;
  }

  /**
   * @param {Json} agent
   * @param {Json[]} messages
   */
  async function beforeStep(agent, messages) {
    const texts = [];
    // A subagent's task comes from the model.
    if (agent.session.header.origin !== "subagent") {
      if (!briefed.has(agent.session)) texts.push((await send("session_start", agent)).context);
      briefed.add(agent.session);
      if (messages.some((message) => message.source?.kind === "user")) await send("prompt", agent);
    }
    for (const message of messages) texts.push(await endJob(agent, jobInNotice(message)));
    return texts;
  }

  /** @param {Json} exec */
  async function beforeCall(exec) {
    const call = describeCall(exec, folderOf(ctx, exec.agent.session));
    call.folder_hidden = call.kind === "shell" && persistent.has(exec.agent.session);
    const { block, context } = await send("before_call", exec.agent, call);
    calls.set(exec, { call, denied: Boolean(block), context });
    return block;
  }

  /**
   * @param {Json} exec
   * @param {Json} result
   */
  async function afterCall(exec, result) {
    const known = calls.get(exec);
    // Without `known`, another plugin denied the call before it came here.
    if (!known || known.denied) return [];
    if (known.call.kind === "shell" && typeof result.value === "string") persistent.add(exec.agent.session);
    if (result.value?.jobId) jobs.set(result.value.jobId, exec.callId);
    const ofJob = await endJob(exec.agent, jobInResult(result));
    const { context } = await send("after_call", exec.agent, { ...known.call, ...describeResult(known.call, result) });
    return [known.context, ofJob, context];
  }

  /**
   * @param {Json} decision
   * @param {string} list
   * @param {(string | undefined)[]} [texts]
   */
  function adding(decision, list, texts = []) {
    const notices = texts.flatMap((text) => (text ? [notice(text)] : []));
    return notices.length > 0 ? { ...decision, [list]: [...(decision[list] ?? []), ...notices] } : decision;
  }

  /** @type {Record<string, (...args: any[]) => unknown>} */
  const listeners = {
    async "agent/pre-step"({ agent, messages }, next) {
      const decision = await next();
      if (decision.kind !== "enter") return decision;
      return adding(decision, "messages", await quietly(() => beforeStep(agent, messages)));
    },
    async "tools/pre-execute"(exec, next) {
      const reason = await quietly(() => beforeCall(exec));
      if (reason) return { kind: "deny", reason };
      const decision = await next();
      if (decision.kind === "deny") calls.delete(exec);
      return decision;
    },
    async "tools/post-execute"(exec, result, next) {
      const texts = await quietly(() => afterCall(exec, result));
      return adding(await next(), "additionalContexts", texts);
    },
    "agent/error": ({ agent, error }) => quietly(() => send("agent_error", agent, { message: describeError(error) })),
    "session/event": (session, event) => void (event.type === "compaction/summary" && briefed.delete(session)),
  };
  for (const [event, listener] of Object.entries(listeners)) ctx.on(event, listener);
}

/** @param {Json} error */
const describeError = (error) => (error.message ? `${error.name ?? "Error"}: ${error.message}` : String(error));

/**
 * Puts a remedy request to the model that the agent itself uses.
 * @param {Context} ctx
 * @param {Json} agent
 * @param {Json} request
 * @param {AbortSignal} signal
 * @returns {Promise<{ text: string } | { error: string, status?: number }>}
 */
async function askProvider(ctx, agent, { system, prompt }, signal) {
  const llm = ctx.get("llm");
  const { provider, model } = agent.session.requestHeader()?.config ?? agent.options;
  // The harness refuses an effort that the model does not list.
  const efforts = (await quietly(() => llm.resolveModelInfo(provider, model, signal)))?.reasoning?.efforts;
  const effort = efforts?.some((/** @type {Json} */ { id }) => id === "off") ? { reasoningEffort: "off" } : {};
  const options = { provider, model, system, messages: [notice(prompt)], maxTokens: 400, signal, ...effort };
  let text = "";
  for await (const chunk of llm.stream(options)) {
    if (chunk.type === "text-delta") text += chunk.text;
    const failure = chunk.type === "finish" && chunk.reason.failure;
    if (failure) return { error: failure.message, status: failure.status };
  }
  return { text };
}

/**
 * @param {Context} ctx
 * @param {Ask} ask
 */
async function offerTools(ctx, ask) {
  for (const { name, description, parameters } of (await ask({ request: "list_tools" }))?.tools ?? []) {
    ctx.tools.register({
      name,
      description,
      parameters,
      /**
       * @param {Json} input
       * @param {Json} exec
       */
      async execute(input, { agent }) {
        const reply = await ask({ request: "call_tool", tool: name, input, cwd: folderOf(ctx, agent.session) });
        if (!reply?.text) throw new Error(reply?.error ?? NO_ANSWER);
        return reply.text;
      },
      output: {
        schema: { type: "string" },
        render: (/** @type {Json} */ _, /** @type {string} */ text) => [{ type: "text", text }],
      },
    });
  }
}

/**
 * @param {Context} ctx
 * @param {Ask} ask
 */
function offerCommand(ctx, ask) {
  ctx.commands.register({
    name: "mnemosyne",
    description: "Moth's lessons, report and bans for this project",
    input: { hint: "status | report | forbid <tool> | allow <tool> | clear" },
    /** @param {Json} invocation */
    async handler({ agent, rawInput }) {
      const reply = await ask({ request: "command", text: rawInput, cwd: folderOf(ctx, agent.session) });
      return reply?.text ? { kind: "success", text: reply.text } : { kind: "error", text: reply?.error ?? NO_ANSWER };
    },
  });
}

/**
 * The page names a session, never a folder.
 * @param {Context} ctx
 * @param {Ask} ask
 */
function serveCard(ctx, ask) {
  /** @param {unknown} id */
  async function card(id) {
    const session = await quietly(() => ctx.get("sessions").get(id));
    if (!session) return {};
    const reply = await quietly(() => ask({ request: "card", cwd: folderOf(ctx, session) }));
    return reply?.card ?? { headline: reply?.error ?? NO_ANSWER };
  }

  if (ctx.connection.fetch) {
    /** @param {Request} request */
    const fetch = async ({ url }) => Response.json(await card(new URL(url).searchParams.get("session")));
    ctx.connection.fetch.register({ path: "/api/moth", methods: ["GET"], requestBody: "buffered", fetch });
  } else {
    /** @type {(endpoint: string, payload?: Json) => Promise<Json>} */
    const answer = async (_, payload) => ({ ok: true, value: await card(payload?.session) });
    ctx.connection.rpc.handle("/moth", answer, { authority: "loopback" });
  }
}
