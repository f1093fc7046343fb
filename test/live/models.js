// One mock model behind the four APIs that the agents speak. It decides nothing: `next` says which call to make.
import { createServer } from "node:http";

export const PORT = 18080;
export const MOCK = `http://127.0.0.1:${PORT}`;
export const KEY = "made-up-key";

const json = JSON.stringify;

// In each API, `results` finds the outputs of the calls so far. `reply` gives a call, or without one a last word,
// as a list of events or as one document.

const anthropic = {
  route: /\/v1\/messages$/,
  offersTools: (body) => body.tools?.length > 0,
  results: (body) => body.messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result"),
  reply(call, id, body) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
    if (!body.stream) return { ...message, content: [{ type: "text", text: "done" }], stop_reason: "end_turn" };
    const block = call ? { type: "tool_use", id, name: call.tool, input: {} } : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: json(call.input) }
      : { type: "text_delta", text: "done" };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  route: /\/v1\/responses$/,
  // In Codex's code mode the tools are among the input.
  offersTools: (body) => json(body).includes("exec_command"),
  results: (body) => body.input.filter((item) => "output" in item),
  reply(call, id) {
    const item = call
      ? { type: "custom_tool_call", call_id: id, name: call.tool, input: call.input }
      : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "done" }] };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
};

const chat = {
  route: /\/chat\/completions$/,
  offersTools: (body) => body.tools?.length > 0,
  results: (body) => body.messages.filter(({ role }) => role === "tool"),
  reply(call, id, body) {
    const called = call && {
      index: 0,
      id,
      type: "function",
      function: { name: call.tool, arguments: json(call.input) },
    };
    const message = { role: "assistant", ...(call ? { tool_calls: [called] } : { content: "done" }) };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const choosing = (choice) => ({ id, created: 1, model: body.model, usage, choices: [{ index: 0, ...choice }] });
    const finish_reason = call ? "tool_calls" : "stop";
    if (!body.stream) return choosing({ message, finish_reason });
    return [choosing({ delta: message }), choosing({ delta: {}, finish_reason }), "[DONE]"];
  },
};

const gemini = {
  route: /generateContent$/i,
  offersTools: (body) => body.tools?.some((tool) => tool.functionDeclarations?.length > 0),
  results: (body) => body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  reply(call, _id, body, path) {
    const text = body.generationConfig?.responseMimeType ? "{}" : "done";
    const part = call ? { functionCall: { name: call.tool, args: call.input } } : { text };
    const reply = { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] };
    return path.includes("stream") ? [reply] : reply;
  },
};

function event(value) {
  return `${value.type ? `event: ${value.type}\n` : ""}data: ${typeof value === "string" ? value : json(value)}\n\n`;
}

/** `next(results)` gives a `{tool, input}` or nothing. `onRequest(path, text)` sees every request, to any path. */
export function startModel(next, onRequest) {
  let replies = 0;
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const [path] = request.url.split("?");
    onRequest(path, text);
    const api = [anthropic, responses, chat, gemini].find(({ route }) => route.test(path));
    if (!api) return response.writeHead(404).end("{}");
    const body = JSON.parse(text);
    // A request without tools is for a title or a summary.
    const call = api.offersTools(body) ? next(api.results(body).map((result) => json(result))) : undefined;
    const reply = api.reply(call, `call_${++replies}`, body, path);
    if (!Array.isArray(reply)) return response.writeHead(200, { "content-type": "application/json" }).end(json(reply));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(reply.map(event).join(""));
  });
  return new Promise((listening) => server.listen(PORT, "127.0.0.1", listening));
}
