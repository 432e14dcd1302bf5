// A real Gitea on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const settings = (port) => `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[security]
INSTALL_LOCK = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

// startGitea returns the server's address, a token for each of users, and a way to call its API as one of them.
export async function startGitea(users) {
  const dir = mkdtempSync(join(tmpdir(), "gitea"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(join(dir, "app.ini"), settings(port));
  const place = ["--config", join(dir, "app.ini"), "--work-path", dir];
  const options = { cwd: dir, env: { HOME: dir, USER: "gitea", PATH: process.env.PATH } };
  const gitea = (...args) => execFileSync("gitea", [...place, ...args], options).toString();

  gitea("migrate");
  const tokens = {};
  for (const user of users) {
    const said = gitea(
      ...["admin", "user", "create", "--username", user, "--email", `${user}@example.com`, "--random-password"],
      ...["--must-change-password=false", "--access-token", "--access-token-scopes", "all"],
    );
    tokens[user] = said.match(/\b[0-9a-f]{40}\b/)[0];
  }
  const server = spawn("gitea", [...place, "web"], { ...options, stdio: ["ignore", "ignore", "inherit"] });
  while (!(await fetch(`${url}/api/healthz`).catch(() => null))) {
    if (server.exitCode !== null) throw new Error("Gitea did not start");
    await sleep(100);
  }
  const api = (user, method, path, body) =>
    fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${tokens[user]}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  return { url, tokens, api, stop: () => server.kill("SIGKILL") };
}
