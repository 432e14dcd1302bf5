// Starts the built binaries, each in a scratch directory that is also its home.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const binary = (name) => join(import.meta.dirname, "bin", name);

export function scratch() {
  const cwd = mkdtempSync(join(import.meta.dirname, "home-"));
  mkdirSync(join(cwd, "dist"));
  writeFileSync(join(cwd, "dist", "index.html"), "<h1>Hello</h1>\n");
  return { cwd, env: { HOME: cwd } };
}

// serve returns the URL of the MCP endpoint, and stops the server after the test t.
export async function serve(t, name) {
  const child = spawn(binary(name), ["serve", "--addr", "127.0.0.1:0"], { ...scratch(), stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  t.after(() => (child.kill(), exited));
  const [line] = await once(createInterface(child.stdout), "line");
  return JSON.parse(line).data.url + "/mcp";
}
