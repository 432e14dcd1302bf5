package account_test

import "testing"

func TestProfileLimitsItsCalls(t *testing.T) {
	sh := newShell(t)
	sh.expect(
		"config set allow read-only,shwo --profile bot", `Did you mean show?`,
		"config set allow read-only db --profile bot", `"changed":true`,
		"config get allow --profile bot", `"value":["read-only","db"]`,
		"config list --profile bot", `"key":"allow"`,
		"show --profile bot", `"FORBIDDEN"`,
		"d prune --profile bot", `"ok":true`,
		"show", `"ok":true`,
		"config unset allow --profile bot", `"FORBIDDEN"`,
		"auth token --profile bot", "FORBIDDEN",
	)
	sh.Env["TOOL_ALLOW"] = "writes"
	sh.expect("show --profile bot", `"FORBIDDEN"`, "config set region us", `"FORBIDDEN"`, "show", `"ok":true`)

	sh.Env["TOOL_ALLOW"] = ""
	sh.WriteFile("tool.json", "{}")
	sh.expect(
		"config set allow read-only config", `"changed":true`,
		"show", `"FORBIDDEN"`,
		"show --no-config", `"FORBIDDEN"`,
		"config unset allow", `"changed":true`,
		"show", `"ok":true`,
	)
}
