// Keeps one `moth hook generic` process, and pairs each line sent to it with its reply.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** After a process has hung, calls go without Moth for this long, so that they do not each wait. */
const REST_MS = 30_000;

/** @typedef {Record<string, any>} Json */

/**
 * @param {string} binary
 * @param {() => void} onEnd
 */
function start(binary, onEnd) {
  const child = spawn(binary, ["hook", "generic"], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  /** @type {((line: string) => void)[]} */
  const waiting = [];
  let ended = false;

  function end() {
    if (ended) return;
    ended = true;
    // Without an id it never started, and the signal would go astray.
    if (child.pid) child.kill("SIGKILL");
    for (const settle of waiting.splice(0)) settle("");
    onEnd();
  }

  // An `error` with no listener would end the harness.
  child.on("error", end).on("close", end);
  child.stdin.on("error", end);
  createInterface(child.stdout)
    .on("line", (line) => waiting.shift()?.(line))
    .on("error", end);
  // It must not keep the harness alive. It ends by itself when its input closes.
  for (const handle of [child, child.stdin, child.stdout]) /** @type {{ unref?(): void }} */ (handle).unref?.();

  /**
   * @param {string} line
   * @returns {Promise<string>}
   */
  const send = (line) =>
    new Promise((settle) => {
      waiting.push(settle);
      child.stdin.write(`${line}\n`);
    });
  return { send, end };
}

/**
 * @param {string} binary
 * @param {number} deadlineMs
 */
export function openStream(binary, deadlineMs) {
  /** @type {ReturnType<typeof start> | undefined} */
  let running;
  let restUntil = 0;

  return {
    /**
     * Never rejects. There is no reply if Moth is missing, has died or is slow; the next message starts it again.
     * @param {Json} message
     * @returns {Promise<Json | undefined>}
     */
    async ask(message) {
      if (performance.now() < restUntil) return undefined;
      let timer;
      let settled = false;
      try {
        const { send, end } = (running ??= start(binary, () => (running = undefined)));
        const giveUp = () => {
          if (settled) return;
          restUntil = Math.max(restUntil, performance.now() + REST_MS);
          end();
        };
        // If it was the harness that was busy, the reply is read before an immediate runs.
        timer = setTimeout(setImmediate, deadlineMs, giveUp);
        return JSON.parse(await send(JSON.stringify(message)));
      } catch {
        return undefined;
      } finally {
        settled = true;
        clearTimeout(timer);
      }
    },

    close() {
      restUntil = Infinity;
      running?.end();
    },
  };
}
