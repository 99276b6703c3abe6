// The four model APIs that the clients speak. Each turns a scripted turn into server-sent events.
// A turn is { text } or { calls: [{ id, name, input }] }.

const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const unnamed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

function anthropic({ text, calls }, { model }, id) {
  const blocks = calls?.map(({ id, name, input }) => [
    { type: "tool_use", id, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]) ?? [
    [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ],
  ];
  const usage = { input_tokens: 10, output_tokens: 5 };
  return named([
    { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function chat({ text, calls }, { model }, id) {
  const chunk = (choice) => ({ id, object: "chat.completion.chunk", model, choices: [{ index: 0, ...choice }] });
  const tool_calls = calls?.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const chunks = [
    chunk({ delta: { role: "assistant", content: text, tool_calls } }),
    chunk({ delta: {}, finish_reason: calls ? "tool_calls" : "stop" }),
  ];
  return `${unnamed(chunks)}data: [DONE]\n\n`;
}

// A call whose input is a string goes to a free-form tool.
function responses({ text, calls }, _, id) {
  const items = calls?.map(({ id: call_id, name, input }) =>
    typeof input === "string"
      ? { type: "custom_tool_call", call_id, name, input }
      : { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
  ) ?? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }];
  return named([
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } },
  ]);
}

function gemini({ text, calls }) {
  const parts = calls?.map(({ name, input }) => ({ functionCall: { name, args: input } })) ?? [{ text }];
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
  return unnamed([{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }]);
}

/** Each API: the end of its path, whether a request offers tools, and its encoder. */
export const APIS = [
  { path: "/messages", offersTools: (body) => body.tools?.length > 0, encode: anthropic },
  { path: "/chat/completions", offersTools: (body) => body.tools?.length > 0, encode: chat },
  { path: "/responses", offersTools: (body) => !body.text?.format, encode: responses },
  { path: ":streamGenerateContent", offersTools: (body) => body.tools?.length > 0, encode: gemini },
];
