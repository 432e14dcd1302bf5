// How to point each agent at a model, and to run it with nobody present.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";

// A Home is a user's empty home directory, with a project in it.
export class Home {
  dir = mkdtempSync(join(tmpdir(), "home"));
  env = { HOME: this.dir, TMPDIR: tmpdir(), PATH: process.env.PATH, SHELL: "/bin/bash", INCUR_ENV: "server" };

  constructor() {
    mkdirSync(join(this.dir, "project"));
  }

  read(path) {
    return readFileSync(join(this.dir, path), "utf8");
  }

  write(path, content) {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    writeFileSync(join(this.dir, path), typeof content === "string" ? content : JSON.stringify(content));
  }

  // run returns what a program prints, and throws if it fails.
  async run([program, ...args], stdin = "") {
    const child = spawn(program, args, { cwd: join(this.dir, "project"), env: this.env, timeout: 300_000 });
    child.stdin.end(stdin);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    if (code !== 0) throw new Error(`${program} ${args.join(" ")} ended with ${code}:\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`);
    return stdout;
  }
}

// command runs an agent under its own rules, and approvingAll are the arguments that approve every MCP call.
export const agents = {
  gemini: {
    setUp(home, model) {
      Object.assign(home.env, {
        GOOGLE_GEMINI_BASE_URL: model.url,
        GEMINI_API_KEY: "none",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      });
      home.write(".gemini/settings.json", {
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      });
    },
    command: ["gemini", "--model", "gemini-2.5-flash", "-p", "Go."],
    approvingAll: ["--approval-mode", "yolo"],
  },
  codex: {
    setUp(home, model) {
      home.write(
        ".codex/config.toml",
        `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
`,
      );
    },
    // Without "required" it may ask the model before the server has started.
    command: ["codex", "exec", "--skip-git-repo-check", "-c", "mcp_servers.forge.required=true", "Go."],
    approvingAll: ["-c", 'mcp_servers.forge.default_tools_approval_mode="approve"'],
  },
  opencode: {
    setUp(home, model) {
      // It waits for an install of its plugin library, which fails at once when npm is offline.
      Object.assign(home.env, { OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" });
      home.write(".config/opencode/opencode.json", {
        autoupdate: false,
        share: "disabled",
        model: "scripted/scripted",
        provider: { scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${model.url}/v1` }, models: { scripted: {} } } },
      });
    },
    command: ["opencode", "run", "Go."],
    approvingAll: [],
  },
};
