// Uses ship through the official client, which also validates every result
// against the tool's output schema.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { binary, scratch, serve } from "./servers.mjs";

const transports = {
  stdio: () => new StdioClientTransport({ command: binary("ship"), args: ["--mcp"], stderr: "ignore", ...scratch() }),
  HTTP: async (t) => new StreamableHTTPClientTransport(new URL(await serve(t, "ship"))),
};

for (const [name, transport] of Object.entries(transports)) {
  test(`ship over ${name}`, async (t) => {
    const client = new Client({ name: "check", version: "1" });
    t.after(() => client.close());
    await client.connect(await transport(t));

    async function call(name, args, options) {
      const result = await client.callTool({ name, arguments: args }, undefined, options);
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
      assert.equal(result.isError ?? false, !result.structuredContent.ok);
      return result.structuredContent;
    }

    await t.test("lists the commands, and no built-in one", async () => {
      const { tools } = await client.listTools();
      const byName = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
      assert.deepEqual(Object.keys(byName), ["build", "deploy", "logs", "releases_list", "releases_prune", "rollback", "status"]);
      assert.ok(tools.every((tool) => tool.description && tool.outputSchema));
      assert.equal(byName.status.annotations.readOnlyHint, true);
      assert.equal(byName.deploy.annotations.destructiveHint, undefined);
      assert.equal(byName.rollback.annotations.destructiveHint, true);
    });

    await t.test("builds and deploys", async () => {
      const { data: built } = await call("build", { dir: "dist" });
      assert.equal(built.files, 1);
      assert.equal((await call("deploy", { target: "staging" })).data.release, built.release);
      assert.deepEqual((await call("status")).data.map((row) => row.release), [built.release, null]);
      assert.deepEqual((await call("releases_list", {})).data[0].live, ["staging"]);
      assert.deepEqual((await call("logs", {})).data.map((event) => event.action), ["build", "deploy"]);
    });

    await t.test("gets failures as envelopes", async () => {
      const { error } = await call("deploy", { target: "prod" });
      assert.equal(error.code, "VALIDATION_ERROR");
      assert.equal(error.fieldErrors[0].path, "target");
      assert.equal((await call("deploy", {})).error.code, "MISSING_ENV");
      await assert.rejects(call("mcp_add", {}), { code: -32602 });
    });

    await t.test("must confirm what is destructive", async () => {
      assert.equal((await call("releases_prune", {})).error.code, "CONFIRMATION_REQUIRED");
      assert.equal((await call("releases_prune", { dryRun: true })).data.dryRun, true);
      assert.equal((await call("releases_prune", { yes: true })).data.kept, 1);
    });

    await t.test("follows an endless stream, cancels it and carries on", async () => {
      const abort = new AbortController();
      const seen = [];
      const onprogress = ({ progress, message }) => seen.push([progress, JSON.parse(message).action]) === 2 && abort.abort();
      await assert.rejects(call("logs", { follow: true }, { signal: abort.signal, onprogress, timeout: 10000 }));
      assert.deepEqual(seen, [[1, "build"], [2, "deploy"]]);
      assert.equal((await call("status")).ok, true);
    });
  });
}

test("a person declines a rollback, and then confirms it", async (t) => {
  const home = scratch();
  const client = new Client({ name: "check", version: "1" }, { capabilities: { elicitation: {} } });
  const answers = [{ action: "decline" }, { action: "accept", content: { answer: true } }];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => (assert.match(params.message, /ship rollback.*staging/), answers.shift()));
  t.after(() => client.close());
  await client.connect(new StdioClientTransport({ command: binary("ship"), args: ["--mcp"], stderr: "ignore", ...home }));
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const live = async () => (await call("status")).data[0].release;

  const releases = [];
  for (const text of ["one", "two"]) {
    writeFileSync(join(home.cwd, "dist", "index.html"), text);
    releases.push((await call("build", { dir: "dist" })).data.release);
    await call("deploy", { target: "staging" });
  }
  assert.equal((await call("rollback", { target: "staging" })).error.code, "CANCELLED");
  assert.equal(await live(), releases[1]);
  assert.equal((await call("rollback", { target: "staging" })).ok, true);
  assert.equal(await live(), releases[0]);
  assert.deepEqual(answers, []);
});
