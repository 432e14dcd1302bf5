// Calls real MCP servers through a tool that has mounted them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary, scratch } from "./servers.mjs";

function home() {
  const { cwd, env } = scratch();
  env.PATH = [binary(""), join(import.meta.dirname, "node_modules/.bin"), dirname(process.execPath), "/usr/bin"].join(":");
  const run = (name, line) => JSON.parse(spawnSync(binary(name), line.split(" "), { cwd, env, encoding: "utf8", timeout: 60000 }).stdout);
  return { cwd, env, run, mounter: (line) => run("mounter", line) };
}

test("server-filesystem", () => {
  const { cwd, mounter } = home();
  assert.deepEqual(mounter("fs read-text-file --path dist/index.html").data, { content: "<h1>Hello</h1>\n" });
  assert.match(mounter("fs list_directory --path dist").data.content, /index.html/);
  assert.equal(mounter("fs write-file --path a.txt --content hi").error.code, "CONFIRMATION_REQUIRED");
  assert.ok(mounter("fs write-file --path a.txt --content hi --yes").ok);
  assert.equal(readFileSync(join(cwd, "a.txt"), "utf8"), "hi");
  assert.equal(mounter("fs read-text-file --path absent").error.code, "MCP_TOOL_FAILED");
  assert.equal(mounter("fs read-text-file").error.code, "VALIDATION_ERROR");
});

test("server-everything", async (t) => {
  const { cwd, env, mounter } = home();
  assert.equal(mounter("everything echo --message hi").data, "Echo: hi");
  assert.match(mounter("everything get-sum --a 2 --b 3.5").data, /5\.5/);
  assert.equal(typeof mounter("everything get-structured-content --location Chicago").data.temperature, "number");
  assert.ok(mounter("everything get-tiny-image").data.some((block) => block.mimeType === "image/png" && block.data));

  const client = new Client({ name: "check", version: "1" });
  t.after(() => client.close());
  await client.connect(new StdioClientTransport({ command: binary("mounter"), args: ["--mcp"], stderr: "ignore", cwd, env }));
  assert.ok((await client.listTools()).tools.length > 30);
  assert.ok((await client.callTool({ name: "everything_get-tiny-image" })).content.some((block) => block.type === "image"));
  const seen = [];
  const onprogress = ({ progress }) => seen.push(progress);
  await client.callTool({ name: "everything_trigger-long-running-operation", arguments: { duration: 0.6, steps: 3 } }, undefined, { onprogress });
  assert.ok(seen.includes(1) && seen.includes(2), `${seen}`);
});

test("ship gives the same data when it is mounted", () => {
  const { run, mounter } = home();
  assert.ok(mounter("ship build --dir dist").ok);
  assert.ok(mounter("ship deploy --target staging").ok);
  for (const [mounted, own] of [["status", "status"], ["releases-list", "releases list"], ["releases_prune --dry-run", "releases prune --dry-run"]]) {
    assert.equal(JSON.stringify(mounter(`ship ${mounted}`)), JSON.stringify({ ok: true, data: run("ship", own).data }));
  }
  assert.equal(mounter("ship releases-prune").error.code, "CONFIRMATION_REQUIRED");
  assert.equal(mounter("ship releases-prune --yes").data.kept, 1);
});
