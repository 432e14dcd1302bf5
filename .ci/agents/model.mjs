// A model that plays a script of tool calls. It speaks the API of each of the three agents.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const asText = (content) => (typeof content === "string" ? content : content.map((part) => part.text).join("\n"));

// An API reads the tools and their results from a request, and writes the events of a call or of the last words.
const gemini = {
  tools: (request) => (request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []),
  results: (request) =>
    request.contents
      .flatMap((content) => content.parts)
      .filter((part) => part.functionResponse)
      .map(({ functionResponse: { response } }) => response.output ?? response.error),
  events(call) {
    const part = call ? { functionCall: { name: call.tool.name, args: call.input } } : { text: "Done." };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

const responses = {
  tools: (request) => (request.tools ?? []).flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool),
  results: (request) => request.input.filter((item) => item.type === "function_call_output").map((item) => asText(item.output)),
  events(call) {
    const item = call
      ? { type: "function_call", call_id: call.id, name: call.tool.name, namespace: call.tool.namespace, arguments: JSON.stringify(call.input) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    return [
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "response" } },
    ];
  },
};

const chat = {
  tools: (request) => (request.tools ?? []).map((tool) => tool.function),
  results: (request) => request.messages.filter((message) => message.role === "tool").map((message) => asText(message.content)),
  events(call) {
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: { name: call.tool.name, arguments: JSON.stringify(call.input) } }] }
      : { content: "Done." };
    return [{ choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] }];
  },
};

function apiAt(path) {
  if (path.includes(":streamGenerateContent")) return gemini;
  if (path.endsWith("/responses")) return responses;
  if (path.endsWith("/chat/completions")) return chat;
}

// startModel serves script, whose steps are functions from the results so far to {tool, arguments}.
// A step names its tool by the end of the name that the agent has given it.
// The returned model holds the tools and results as the agent has last sent them.
export async function startModel(script) {
  const model = { tools: [], results: [], faults: [] };

  function nextCall(api, request) {
    if (api.tools(request).length === 0) return; // The agent wants a title or the like.
    model.tools = api.tools(request);
    model.results = api.results(request);
    const step = script[model.results.length]?.(model.results);
    if (!step) return;
    const tool = model.tools.find(({ name }) => name?.endsWith(step.tool));
    if (!tool) throw new Error(`no ${step.tool} among ${model.tools.map(({ name }) => name)}`);
    return { id: `call_${model.results.length}`, tool, input: step.arguments };
  }

  const server = createServer(async (request, response) => {
    const api = apiAt(request.url);
    if (!api) return response.writeHead(404).end();
    let call;
    try {
      call = nextCall(api, await json(request));
    } catch (fault) {
      model.faults.push(fault.message);
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(call)) response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}`;
  model.stop = () => server.close().closeAllConnections();
  return model;
}
