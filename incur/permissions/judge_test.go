package permissions_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// This file reads printed rules as each client's docs say that it does. .ci/agents tries them on the real clients.

func clients() []string { return []string{"claude-code", "codex", "gemini", "opencode"} }

type rule struct {
	matches func(line string) bool
	allows  bool
}

// judge holds a client's rules for the shell. Of those that match a line, the last counts.
type judge []rule

func (j judge) allows(line string) bool {
	for _, r := range slices.Backward(j) {
		if r.matches(line) {
			return r.allows
		}
	}
	return false
}

func (j judge) hasAllowingRuleFor(line string) bool {
	return slices.ContainsFunc(j, func(r rule) bool { return r.allows && r.matches(line) })
}

func run(t *testing.T, app *incur.App, env []string, args ...string) jsonx.Value {
	var out bytes.Buffer
	app.Run(t.Context(), incur.Process{Args: args, Env: env, Stdout: &out})
	return jsonx.Value(strings.TrimSpace(out.String()))
}

func printed(t *testing.T, app *incur.App, env []string, args ...string) string {
	t.Helper()
	answer := run(t, app, env, append([]string{"permissions"}, args...)...)
	for file := range answer.Get("data").Get("files").Items() {
		return file.Get("content").Text()
	}
	t.Fatalf("no rules in %s", answer)
	return ""
}

func judgeOf(t *testing.T, app *incur.App, env []string, client string) (j judge) {
	t.Helper()
	text := printed(t, app, env, client, "--for", "shell")
	object, _ := jsonx.Parse([]byte(text))
	switch client {
	case "claude-code":
		for _, decision := range []string{"allow", "ask"} {
			for r := range object.Get("permissions").Get(decision).Items() {
				j = append(j, rule{glob(strings.TrimSuffix(strings.TrimPrefix(r.Text(), "Bash("), ")")), decision == "allow"})
			}
		}
	case "opencode":
		for pattern, decision := range object.Get("permission").Get("bash").Members() {
			j = append(j, rule{glob(pattern), decision == `"allow"`})
		}
	case "codex":
		for _, found := range regexp.MustCompile(`pattern = (.*), decision = "(\w+)"`).FindAllStringSubmatch(text, -1) {
			j = append(j, rule{wordPrefix(jsonx.Value(found[1])), found[2] == "allow"})
		}
	case "gemini":
		found := regexp.MustCompile(`commandRegex = (.*)\ndecision = "(\w+)"\npriority = (\d+)`).FindAllStringSubmatch(text, -1)
		slices.SortStableFunc(found, func(a, b []string) int { return cmp.Compare(a[3], b[3]) })
		for _, f := range found {
			expression := regexp.MustCompile(`^"(?:` + jsonx.Value(f[1]).Text() + `)`)
			j = append(j, rule{func(line string) bool { return expression.MatchString(string(jsonx.Quote(line))) }, f[2] == "allow"})
		}
	}
	return j
}

func glob(pattern string) func(string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	if rest, endsOpen := strings.CutSuffix(expression, " .*"); endsOpen {
		expression = rest + "( .*)?"
	}
	return regexp.MustCompile("^" + expression + "$").MatchString
}

// wordsOf splits a line as a shell does, if its quotes hold no space.
func wordsOf(line string) []string { return strings.Fields(strings.ReplaceAll(line, `"`, "")) }

func wordPrefix(pattern jsonx.Value) func(string) bool {
	var choices [][]string
	for element := range pattern.Items() {
		var words []string
		if json.Unmarshal([]byte(element), &words) != nil {
			words = []string{element.Text()}
		}
		choices = append(choices, words)
	}
	return func(line string) bool {
		words := wordsOf(line)
		return len(words) >= len(choices) && slices.EqualFunc(choices, words[:len(choices)], slices.Contains)
	}
}
