package permissions

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// forClaudeCode writes for a client in which "ask" beats "allow", and a line that matches no rule asks.
func forClaudeCode(r rules) []file {
	var allow, ask []string
	if s := r.shell; s != nil {
		for _, l := range s.reads {
			allow = append(allow, "Bash("+l.String()+" *)")
		}
		for _, l := range s.exactReads {
			allow = append(allow, "Bash("+l.String()+")")
		}
		for _, l := range s.others {
			if l.isPlain() && !s.hasReadIn(l) {
				ask = append(ask, "Bash("+l.String()+" *)")
			}
		}
		for _, text := range s.localTexts() {
			ask = append(ask, "Bash("+r.app+" *"+text+"*)")
		}
	}
	for _, name := range r.readTools {
		allow = append(allow, "mcp__"+r.toolPrefix()+"__"+name)
	}
	for _, name := range r.otherTools {
		ask = append(ask, "mcp__"+r.toolPrefix()+"__"+name)
	}
	return []file{{
		Path: "~/.claude/settings.json", How: `add these to the lists under "permissions".`, comment: "//",
		Content: indented(`{"permissions":{"allow":` + list(allow) + `,"ask":` + list(ask) + `}}`),
	}}
}

// forOpenCode writes for a client in which the last rule that matches counts, and a line that matches none runs.
func forOpenCode(r rules) []file {
	var permission jsonx.Builder
	if s := r.shell; s != nil {
		var bash jsonx.Builder
		for _, before := range []string{"", "*/", "*=* "} { // The line may give a path or set a variable.
			bash.Set(before+r.app+" *", `"ask"`)
		}
		for _, l := range s.reads {
			bash.Set(l.String()+" *", `"allow"`)
		}
		for _, l := range s.exactReads {
			bash.Set(l.String(), `"allow"`)
		}
		for _, text := range s.localTexts() {
			bash.Set(r.app+" *"+text+"*", `"ask"`)
		}
		permission.Set("bash", bash.Object())
	}
	if len(r.readTools)+len(r.otherTools) > 0 {
		permission.Set(r.toolPrefix()+"_*", `"ask"`)
	}
	for _, name := range r.readTools {
		permission.Set(r.toolPrefix()+"_"+name, `"allow"`)
	}
	return []file{{
		Path: "~/.config/opencode/opencode.json", How: `add these under "permission", in this order and after any broader rule of yours.`, comment: "//",
		Content: indented(`{"permission":` + permission.Object() + `}`),
	}}
}

// forCodex writes for a client that matches whole words from a line's start, and in which the strictest rule counts.
// It can match neither a flag nor a line's end.
func forCodex(r rules) (files []file) {
	if s := r.shell; s != nil {
		var text strings.Builder
		write := func(decision string, lines []line) {
			for _, f := range families(lines) {
				var pattern jsonx.Builder
				for _, word := range f.group {
					pattern.Add(jsonx.Quote(word))
				}
				if len(f.group) > 0 {
					pattern.Add(list(f.names))
				} else { // The program's name can have no alternatives.
					pattern.Add(jsonx.Quote(r.app))
				}
				fmt.Fprintf(&text, "prefix_rule(pattern = %s, decision = %q)\n", pattern.Array(), decision)
			}
		}
		write("allow", s.reads)
		write("prompt", s.others)
		files = append(files, file{Path: "~/.codex/rules/" + r.app + ".rules", How: "save this as that file.", Content: text.String(), comment: "#"})
	}
	var text strings.Builder
	write := func(mode string, names []string) {
		for _, name := range names {
			fmt.Fprintf(&text, "[mcp_servers.%s.tools.%s]\napproval_mode = %q\n\n", jsonx.Quote(r.server), jsonx.Quote(name), mode)
		}
	}
	write("approve", r.readTools)
	write("prompt", r.otherTools)
	if text.Len() > 0 {
		files = append(files, file{Path: "~/.codex/config.toml", How: "add this at the end, after '" + r.app + " mcp add codex'.", Content: text.String(), comment: "#"})
	}
	return files
}

// forGemini writes for a client in which the rule of the highest priority counts. It matches a regular expression
// from the start of the command as a JSON string, so a bare quote is the command's end.
func forGemini(r rules) []file {
	const broad, allowing, narrow = 100, 110, 120
	var text strings.Builder
	write := func(condition, decision string, priority int) {
		fmt.Fprintf(&text, "[[rule]]\n%s\ndecision = %q\npriority = %d\n\n", condition, decision, priority)
	}
	// Its "commandPrefix" would also match list"-and-delete", which a shell reads as one word.
	shell := func(before string, choices []string, after, decision string, priority int) {
		for _, choice := range alternations(choices) {
			write("toolName = \"run_shell_command\"\ncommandRegex = "+string(jsonx.Quote(before+choice+after)), decision, priority)
		}
	}
	if s := r.shell; s != nil {
		const endOfWord, endOfLine = `[ "]`, `"`
		shell("", []string{r.app}, endOfWord, "ask_user", broad)
		for _, f := range families(s.reads) {
			shell(regexp.QuoteMeta(f.group.String()+" "), f.names, endOfWord, "allow", allowing)
		}
		for _, l := range s.exactReads {
			shell("", []string{l.String()}, endOfLine, "allow", allowing)
		}
		shell(regexp.QuoteMeta(r.app)+` [^\x00]*`, s.localTexts(), "", "ask_user", narrow)
	}
	server := "mcpName = " + string(jsonx.Quote(r.server))
	if len(r.readTools)+len(r.otherTools) > 0 {
		write(server+"\ntoolName = \"*\"", "ask_user", broad)
	}
	if len(r.readTools) > 0 {
		write(server+"\ntoolName = "+string(list(r.readTools)), "allow", allowing)
	}
	return []file{{Path: "~/.gemini/policies/" + r.app + ".toml", How: "save this as that file.", Content: text.String(), comment: "#"}}
}

// alternations returns expressions that together match each of texts. Gemini CLI skips one of over 2,000 instructions.
func alternations(texts []string) (all []string) {
	const longest = 1000
	for len(texts) > 0 {
		var choices []string
		for size := 0; len(texts) > 0 && size < longest; texts = texts[1:] {
			choices, size = append(choices, regexp.QuoteMeta(texts[0])), size+len(texts[0])+1
		}
		all = append(all, "(?:"+strings.Join(choices, "|")+")")
	}
	return all
}

// family stands for the lines that differ only in their last word.
type family struct {
	group line
	names []string
}

func families(lines []line) (all []family) {
	for _, l := range lines {
		group, name := l[:len(l)-1], l[len(l)-1]
		i := slices.IndexFunc(all, func(f family) bool { return slices.Equal(f.group, group) })
		if i < 0 {
			i, all = len(all), append(all, family{group: group})
		}
		all[i].names = append(all[i].names, name)
	}
	return all
}

// list writes texts in the notation that JSON, TOML and Starlark share.
func list(texts []string) jsonx.Value {
	var items jsonx.Builder
	for _, text := range texts {
		items.Add(jsonx.Quote(text))
	}
	return items.Array()
}

func indented(v jsonx.Value) string {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(v), "", "  ") // It has been built as JSON.
	return text.String() + "\n"
}
