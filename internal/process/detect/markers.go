package detect

import "strings"

// agentMarkers leaves out CLAUDECODE, CURSOR_TRACE_ID, REPL_ID, TERM_PROGRAM
// and AGENT, which people's own terminals have.
var agentMarkers = [...]struct{ variable, agent string }{
	{"CLAUDE_CODE_CHILD_SESSION", "claude-code"},
	{"CODEX_THREAD_ID", "codex"},
	{"CODEX_SANDBOX", "codex"},
	{"CURSOR_AGENT", "cursor"},
	{"GEMINI_CLI", "gemini"},
	{"COPILOT_CLI", "copilot"},
	{"COPILOT_AGENT", "copilot"},
	{"OPENCODE", "opencode"},
	{"AMP_CURRENT_THREAD_ID", "amp"},
	{"GOOSE_TERMINAL", "goose"},
	{"CLINE_ACTIVE", "cline"},
	{"AUGMENT_AGENT", "augment"},
	{"ANTIGRAVITY_AGENT", "antigravity"},
	{"WINDSURF_AGENT", "windsurf"},
}

// CodingAgent names the agent whose marker variable is set, or returns "".
func CodingAgent(getenv func(string) string) string {
	if name := getenv("AI_AGENT"); name != "" {
		return name
	}
	for _, marker := range agentMarkers {
		if getenv(marker.variable) != "" {
			return marker.agent
		}
	}
	return ""
}

// CI reports whether a CI system's variable is set.
func CI(getenv func(string) string) bool {
	if ci := strings.ToLower(getenv("CI")); ci != "" && ci != "false" && ci != "0" {
		return true
	}
	return firstSet(getenv, "GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "CIRCLECI",
		"JENKINS_URL", "TEAMCITY_VERSION", "TF_BUILD", "CODEBUILD_BUILD_ARN", "bamboo_planKey", "GO_PIPELINE_LABEL") != ""
}
