// A scripted model on loopback. It records what each request adds to the conversation.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { APIS } from "./wire.js";

function stringsIn(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function added(before, after) {
  const left = [...before];
  return after.filter((text) => {
    const at = left.indexOf(text);
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}

/**
 * Each request that offers tools gets the next step, and "Done." after the last. Other requests (titles) get text.
 * A step is a call `{ name, input }`, a list of calls to make at once, or `{ status }` for an HTTP error.
 *
 * `heard[0]` is all the text of the first request. `heard[n]` is the text that arrived after step n, counting from 1.
 * `requests` holds the same requests whole.
 */
export async function startModel(steps) {
  const requests = [];
  const heard = [];
  // Clients refuse, or merge, calls whose ids they have seen.
  const run = Math.random().toString(36).slice(2);

  function nextTurn(body) {
    const index = requests.length;
    heard.push(added(stringsIn(requests.at(-1)), stringsIn(body)).join("\n"));
    requests.push(body);
    const step = steps[index];
    if (!step) return { text: "Done." };
    return step.status ? step : { calls: [step].flat().map((call, n) => ({ id: `call_${run}_${index}_${n}`, ...call })) };
  }

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const api = body && APIS.find(({ path }) => request.url.split("?")[0].endsWith(path));
    const turn = api ? (api.offersTools(body) ? nextTurn(body) : { text: "Done." }) : { status: 404 };
    if (turn.status) {
      response.writeHead(turn.status, { "content-type": "application/json" });
      response.end(JSON.stringify({ type: "error", error: { type: "api_error", message: "The scripted model refuses" } }));
    } else {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(api.encode(turn, body, `msg_${run}_${requests.length}`));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    heard,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
