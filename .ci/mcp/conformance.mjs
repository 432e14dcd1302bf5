// Runs the conformance scenarios that apply to a server with only tools.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { serve } from "./servers.mjs";

const scenarios = {
  ship: ["server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"],
  fixture: ["tools-call-simple-text", "tools-call-error", "tools-call-with-progress", "tools-call-image"],
};

for (const [server, names] of Object.entries(scenarios)) {
  test(`conformance of ${server}`, async (t) => {
    const url = await serve(t, server);
    for (const name of names) {
      await t.test(name, (t) => {
        const args = ["node_modules/.bin/conformance", "server", "--url", url, "--scenario", name];
        const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", timeout: 60000 });
        const summary = stdout.match(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
        assert.ok(status === 0 && summary, stdout + stderr);
        t.diagnostic(summary[0]);
      });
    }
  });
}
