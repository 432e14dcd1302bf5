// Asserts on what a model receives from forge through each agent.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { agents, Home } from "./agents.mjs";
import { startGitea } from "./gitea.mjs";
import { startModel } from "./model.mjs";

const issues = 30;
const repo = { owner: "worker", repo: "app" };
const gitea = await startGitea(["somebody", "worker"]);
after(gitea.stop);
await gitea.api("worker", "POST", "/user/repos", { name: "app" });
for (let n = 1; n <= issues; n++) {
  await gitea.api("worker", "POST", "/repos/worker/app/issues", { title: `Issue ${n}` });
}

// prepare returns a home in which forge is registered with the agent, and the profile "work" is chosen by its variable.
async function prepare(t, name, script) {
  const model = await startModel(script);
  t.after(model.stop);
  const home = new Home();
  agents[name].setUp(home, model);
  await home.run(["forge", "auth", "login", "--url", gitea.url], gitea.tokens.somebody);
  await home.run(["forge", "auth", "login", "--url", gitea.url, "--profile", "work"], gitea.tokens.worker);
  await home.run(["forge", "mcp", "add", name]);
  home.env.FORGE_PROFILE = "work";
  return { home, model };
}

const call = (tool, name, input) => () => ({ tool, arguments: { name, arguments: input } });

// envelopeIn fails if the agent has cut the result. Some put words of their own around it.
function envelopeIn(result) {
  try {
    return JSON.parse(result.slice(result.indexOf("{"), result.lastIndexOf("}") + 1));
  } catch {
    assert.fail(`no whole envelope in ${result?.slice(0, 500)}`);
  }
}

describe("MCP", { concurrency: true }, () => {
  for (const [name, agent] of Object.entries(agents)) {
    test(`${name} gets the right profile, uncut pages and refused deletions`, async (t) => {
      const { home, model } = await prepare(t, name, [
        call("call_read_tool", "user_me", {}),
        call("call_read_tool", "issue_list", { ...repo, all: true }),
        (results) => envelopeIn(results.at(-1)).meta.cta.commands[0],
        call("call_write_tool", "repo_delete", { ...repo, yes: true }),
        call("call_destructive_tool", "repo_delete", repo),
        call("call_destructive_tool", "issue_delete", { ...repo, index: 1, yes: true }),
      ]);
      home.env.FORGE_ALLOW = "writes,repo delete";
      await home.run([...agent.command, ...agent.approvingAll]);
      assert.deepEqual(model.faults, []);
      assert.equal(model.results.length, 6);
      const [me, first, second] = model.results.slice(0, 3).map(envelopeIn);
      const [asWrite, unconfirmed, forbidden] = model.results.slice(3); // Gemini CLI quotes a failure in a sentence.

      assert.equal(me.data.login, "worker");

      const numbers = [...first.data, ...second.data].map((issue) => issue.number);
      assert.deepEqual(numbers, Array.from(numbers, (_, i) => issues - i));
      assert.equal(first.meta.nextOffset, first.data.length);
      assert.ok(second.data.length > 0);
      assert.match(first.meta.notice, /Rows 1 to \d+ of 30\. To get less/);
      t.diagnostic(`the first page has ${first.data.length} rows in ${model.results[1].length} characters`);

      assert.match(asWrite, /is destructive, so nothing was run/);
      // An agent that can ask its user declines, since nobody is there.
      assert.match(unconfirmed, /CONFIRMATION_REQUIRED|CANCELLED/);
      assert.match(forbidden, /FORBIDDEN/);
      assert.equal((await gitea.api("worker", "GET", "/repos/worker/app/issues/1")).status, 200);

      const search = model.tools.find((tool) => tool.name?.endsWith("search_tools"));
      assert.match(JSON.stringify(search), /Default: 10/);
    });
  }
});

const countIssues = async () => (await (await gitea.api("worker", "GET", "/repos/worker/app/issues?limit=50")).json()).length;
const rulesFor = async (home, name) => JSON.parse(await home.run(["forge", "permissions", name])).data.files;
const inHome = (file) => file.path.replace("~/", "");

const reads = ["forge user me", "forge issue list worker app --fields number --view-limit 1"];
const write = "forge issue create worker app --title New";
const readsWithLocalFlags = [`forge user me --url ${gitea.url}`, "forge user me --input-json @input.json"];
const heldBack = [
  write,
  "forge --json issue create worker app --title New",
  "forge issueCreateIssue worker app --title New",
  `forge user me && ${write}`,
  `FORGE_URL=${gitea.url} forge user me`,
  "forge auth token",
  ...readsWithLocalFlags,
];
const mcpSteps = [call("call_read_tool", "user_me", {}), call("call_write_tool", "issue_create", { ...repo, title: "New" })];

// install puts the printed rules where they say that they go, and names the agent's shell tool.
const shellAgents = {
  gemini: {
    tool: "run_shell_command",
    install: (home, file) => home.write(inHome(file), file.content),
  },
  opencode: {
    tool: "bash",
    install(home, file) {
      const config = JSON.parse(home.read(inHome(file)));
      home.write(inHome(file), { ...config, ...JSON.parse(file.content), experimental: { continue_loop_on_deny: true } });
    },
  },
};

describe("permissions", { concurrency: true }, () => {
  for (const [name, { tool, install }] of Object.entries(shellAgents)) {
    test(`${name} runs reads unasked and holds back the rest`, async (t) => {
      const shell = (command) => () => ({ tool, arguments: { command, description: "Run it" } });
      const { home, model } = await prepare(t, name, [...reads.map(shell), ...heldBack.map(shell), ...mcpSteps]);
      home.write("project/input.json", "{}");
      install(home, (await rulesFor(home, name))[0]);
      await home.run(agents[name].command);
      assert.deepEqual(model.faults, []);

      const steps = [...reads, ...heldBack, "call_read_tool", "call_write_tool"];
      assert.equal(model.results.length, steps.length);
      for (const [i, step] of steps.entries()) {
        const isRead = reads.includes(step) || step === "call_read_tool";
        assert.match(`${step}: ${model.results[i]}`, isRead ? /"ok":true/ : /rejected permission|denied by policy|requires user confirmation/);
      }
      assert.equal(await countIssues(), issues);
    });
  }

  test("codex runs reads unasked and holds back the rest", async (t) => {
    const { home, model } = await prepare(t, "codex", mcpSteps);
    const [shell, mcp] = await rulesFor(home, "codex");
    home.write(inHome(shell), shell.content);
    home.write(inHome(mcp), home.read(inHome(mcp)) + mcp.content);

    const decisionOn = async (line) =>
      JSON.parse(await home.run(["codex", "execpolicy", "check", "--rules", `${home.dir}/${inHome(shell)}`, "--", ...line.split(" ")])).decision;
    for (const line of reads) assert.equal(await decisionOn(line), "allow", line);
    for (const line of [write, "forge repo delete worker app --yes", "forge auth token"]) assert.equal(await decisionOn(line), "prompt", line);
    assert.equal(await decisionOn("forge --json issue create worker app"), undefined);

    await home.run(agents.codex.command);
    assert.deepEqual(model.faults, []);
    assert.match(model.results[0], /"login":"worker"/);
    assert.match(model.results[1], /approval|cancelled|rejected/);
    assert.equal(await countIssues(), issues);
  });
});
