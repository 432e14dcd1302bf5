package skills

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/query/tokens"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

const (
	mainFile      = "SKILL.md"
	referencesDir = "references"
)

// The author's instructions and the commands each get this much of the body,
// which with the guide keeps it under the specification's 5,000 tokens and
// 500 lines, although tokens are only estimated.
const (
	partTokens = 1800
	partLines  = 220
)

func fits(part string) bool {
	return strings.Count(part, "\n") < partLines && tokens.Estimate([]byte(part)) <= partTokens
}

// guide teaches how to call the tool, and the cheapest way to ask it something.
func (s *skill) guide() string {
	lines := []string{
		"`--json` prints `{\"ok\":true,\"data\":…}`, or `{\"ok\":false,\"error\":{\"code\",\"message\",\"hint\"}}` with a non-zero exit. " +
			"`meta.cta` suggests next commands, and `meta.more` says that a list has further pages. A stream prints a record a line; the last is `done` or `error`.",
		"Ask for only what you need: `--brief` for a few telling fields, or `--fields a,b.c` of each row. " +
			"`--filter-output 'a,items[0,3].name'` keeps paths of the whole result. `--format toon` prints the data alone, in fewer tokens.",
		"On a read-only list: `--where 'size>9'` (`=` `!=` `<` `<=` `>` `>=`, `~` for contains; repeatable), `--sort -size,name`, " +
			"`--limit 3` (negative for the last; `0` only counts, in `meta.total`). A command's own flag of such a name wins, but `--view-limit 0`, `--view-sort` and so on always mean these. " +
			"`--token-limit N` pages it; continue with `--token-offset`.",
		"`--each FILE` (`-` for stdin, or `'[{…}]'`) runs a command once for each JSON row, whose keys lie over the flags; add `--parallel N` or `--keep-going`. " +
			"`--until state=done --within 5m` repeats a read until it matches. `--a.b VALUE` sets a part of an object, and `--from-file KEY=PATH` gives text from a file.",
	}
	transforms := s.app.Transforms(false)
	for _, name := range slices.Sorted(maps.Keys(transforms)) {
		lines = append(lines, "`--"+name+" EXPR`: "+transforms[name])
	}
	lines = append(lines,
		"A destructive command runs only with `--yes`: ask your user first, and pass it only once they have agreed. `--dry-run` changes nothing, and is refused where unsupported.",
		"`--input-json '{…}'` takes the arguments as one object. After a command, `--help` lists its flags and `--schema` gives JSON Schemas.")
	if paths := s.app.ConfigPaths(); len(paths) > 0 {
		lines = append(lines, "Flags may be preset in the first of `"+strings.Join(paths, "`, `")+"`; `--no-config` ignores it.")
	}
	return "## Calling it\n\n- " + strings.Join(lines, "\n- ") + "\n"
}

// content maps the slash-separated paths of a skill's files to their text.
type content map[string]string

// generate leaves out, with a warning, what the listing cannot load or describe.
func (s *skill) generate(listing *incur.Listing) (content, error) {
	if err := s.validOptions(); err != nil {
		return nil, err
	}
	topics, _ := listing.Topics() // only a path can fail
	reference, err := listing.Reference()
	if err != nil {
		return nil, err
	}
	files := content{}
	title, commands, _ := strings.Cut(reference, "\n")
	if !fits(commands) {
		commands = s.split(listing, topics, reference, files)
	}
	parts := []string{s.frontMatter(topics), title}
	for _, part := range []string{s.opts.Instructions, s.guide(), "## Commands", strings.ReplaceAll(commands, "\n## `", "\n### `")} {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, "\n"+part)
		}
	}
	files[mainFile] = strings.Join(parts, "\n") + "\n"
	return files, nil
}

func (s *skill) validOptions() error {
	if err := s.checkOptions(); err != nil {
		return &incur.Error{Code: incur.CodeInternal, Cause: err}
	}
	return nil
}

// split adds a reference file for each top-level group or command, and returns
// the most detailed guide to them that fits in the body.
func (s *skill) split(listing *incur.Listing, topics []string, reference string, files content) string {
	const overview, index = referencesDir + "/overview.md", referencesDir + "/index.md"
	files[overview], files[index] = reference, ""
	var everyCommand, everyTopic strings.Builder
	overviewIsCut := false
	for _, topic := range topics {
		text, err := listing.Reference(topic)
		if err != nil { // the whole reference has warned of it
			continue
		}
		topicIndex, _ := listing.Index(topic) // it fails where the reference does
		if at := strings.Index(text, "\n## `"); !overviewIsCut && at >= 0 {
			overviewIsCut = true
			heading, _, _ := strings.Cut(text[at+1:], "\n")
			files[overview], _, _ = strings.Cut(reference, "\n"+heading+"\n")
		}
		path := files.freePath(topic)
		files[path] = text

		summary, lines := splitIndex(topicIndex)
		link := strings.TrimSuffix(fmt.Sprintf("[%s](%s): %s", topic, path, summary), ": ")
		fmt.Fprintf(&everyTopic, "- %s\n", link)
		if len(lines) == 1 {
			fmt.Fprintf(&everyCommand, "%s [Reference](%s)\n", lines[0], path)
		} else {
			fmt.Fprintf(&everyCommand, "\n### %s\n\n%s\n\n", link, strings.Join(lines, "\n"))
		}
	}
	commands := strings.ReplaceAll(everyCommand.String(), "\n\n\n", "\n\n")
	tool := shellword.Join([]string{s.app.Name()})
	intro := fmt.Sprintf("Each reference gives flags, results and examples; [the overview](%s) covers `%s` itself.\n", overview, tool)
	if len(topics) > 0 {
		intro = fmt.Sprintf("To find a command, run `%s --search WORDS` first (`--search-commands`, if `--search` is the tool's own flag).\n", tool) + intro
	}
	if text := intro + "\n" + strings.TrimSpace(commands); fits(text) {
		delete(files, index)
		return text
	}
	files[index] = "# Commands\n\n" + strings.TrimSpace(strings.ReplaceAll(commands, "]("+referencesDir+"/", "](")) + "\n"
	intro += fmt.Sprintf("[The index](%s) has a line for each command.\n", index)
	if text := intro + "\n" + everyTopic.String(); fits(text) {
		return text
	}
	return intro
}

// splitIndex returns the summary and the commands' lines of an [incur.App.Index].
func splitIndex(index string) (summary string, commands []string) {
	for _, line := range strings.Split(index, "\n")[1:] {
		if strings.HasPrefix(line, "- `") {
			commands = append(commands, line)
		} else {
			summary += " " + line
		}
	}
	return oneLine(summary), commands
}

// freePath names topic's file so that any file system can hold it beside the others.
func (c content) freePath(topic string) string {
	name := slug(topic)
	device := strings.TrimRight(name, "0123456789")
	if name == "" || strings.Contains(" con prn aux nul com lpt ", " "+device+" ") {
		name = slug("command-" + name)
	}
	path := referencesDir + "/" + name + ".md"
	for n := 2; ; n++ {
		if _, taken := c[path]; !taken {
			return path
		}
		path = fmt.Sprintf("%s/%s-%d.md", referencesDir, name, n)
	}
}

// loadFailure returns why a Lazy is missing from listing, or nil.
func loadFailure(listing *incur.Listing) error {
	if all, ok := listing.Err().(interface{ Unwrap() []error }); ok {
		for _, err := range all.Unwrap() {
			if _, isGroup := incur.AsError(err).Details["group"]; isGroup {
				return err
			}
		}
	}
	return nil
}
