// Serves two OpenID providers on loopback, each with a service at /api/me, and prints their addresses.
// /control changes one's settings by its query, and returns its counts. It ends when stdin does.
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const issuerOf = new Map(); // of each token and code that has been issued

async function start() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const state = { tokenLife: 3600, codeLife: 600, slowDown: 0, down: 0, refreshes: 0, polls: 0, strays: 0, lastToken: "" };
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "cli",
        application_type: "native",
        token_endpoint_auth_method: "none",
        redirect_uris: ["http://127.0.0.1/callback"],
        grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
      },
      { client_id: "robot", client_secret: "robot secret+/%", redirect_uris: [], response_types: [], grant_types: ["client_credentials"] },
    ],
    features: {
      ...Object.fromEntries(["deviceFlow", "clientCredentials", "revocation", "registration"].map((name) => [name, { enabled: true }])),
      resourceIndicators: { getResourceServerInfo: () => ({ scope: "notes:read notes:write" }) },
    },
    rotateRefreshToken: true,
    clockTolerance: 0,
    ttl: { AccessToken: () => state.tokenLife, DeviceCode: () => state.codeLife },
  });

  const noteUse = (token) => {
    if (issuerOf.has(token) && issuerOf.get(token) !== issuer) state.strays++;
  };
  provider.use(async (ctx, next) => {
    if (ctx.path === "/control") {
      for (const [name, value] of Object.entries(ctx.query)) state[name] = Number(value);
      if (ctx.query.forget) await (await provider.AccessToken.find(state.lastToken)).destroy();
      ctx.body = state;
    } else if (ctx.path === "/api/token") { // for a resource server
      const token = ctx.get("authorization").replace("Bearer ", "");
      const found = (await provider.AccessToken.find(token)) ?? (await provider.ClientCredentials.find(token));
      ctx.body = { user: found?.accountId ?? found?.clientId, audience: found?.aud, scope: found?.scope };
    } else if (ctx.path === "/api/me") {
      const token = ctx.get("authorization").replace("Bearer ", "");
      noteUse(token);
      const found = (await provider.AccessToken.find(token)) ?? (await provider.ClientCredentials.find(token));
      ctx.status = found ? 200 : 401;
      ctx.type = "json";
      ctx.body = JSON.stringify(found?.accountId ?? found?.clientId ?? "unknown token");
    } else if (ctx.path === "/token" && state.down) {
      ctx.req.socket.destroy();
    } else if (ctx.path === "/token" && state.slowDown) { // The provider itself never says this.
      state.slowDown--;
      state.polls++;
      ctx.status = 400;
      ctx.body = { error: "slow_down" };
    } else {
      await next();
      const sent = ctx.oidc?.params ?? {};
      [sent.refresh_token, sent.device_code, sent.token].forEach(noteUse);
      if (sent.grant_type === "refresh_token") state.refreshes++;
      if (sent.device_code) state.polls++;
      for (const name of ["access_token", "refresh_token", "device_code"]) {
        if (ctx.body?.[name]) issuerOf.set(ctx.body[name], issuer);
      }
      state.lastToken = ctx.body?.access_token ?? state.lastToken;
    }
  });
  server.on("request", provider.callback());
  return issuer;
}

console.log("listening", await start(), await start());
process.stdin.on("end", () => process.exit()).resume();
