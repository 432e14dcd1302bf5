//go:build unix

package doctest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

var project = os.DirFS("../../..")

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(project, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(project, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatal("there are no docs: ", err)
	}
	return append(names, "README.md")
}

func blocks(page, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

func pattern(expected string) *regexp.Regexp {
	var p strings.Builder
	for line := range strings.Lines(expected) {
		if line == "…\n" {
			p.WriteString(`(?:.*\n)*`)
		} else {
			p.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"))
		}
	}
	return regexp.MustCompile(`\A` + p.String() + `\z`)
}

func TestCommandsPrintWhatTheDocsSay(t *testing.T) {
	for _, program := range []string{"examples/greet", "examples/ship", "examples/setup", "examples/forge", "docs/todo", "docs/notes", "incur/cmd/incur"} {
		e2e.Build(t, program)
	}
	for _, name := range pages(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell := e2e.At(t, "sh")
			shell.WriteFile("dist/index.html", "<h1>Hello</h1>\n")
			for _, block := range blocks(read(t, name), "console") {
				for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
					command, expected, _ := strings.Cut(step, "\n")
					if got := shell.Pipe("-c", "exec 2>&1; "+command).Stdout; !pattern(expected).MatchString(got) {
						t.Errorf("$ %s\n%s\nbut the page says:\n%s", command, got, expected)
					}
				}
			}
		})
	}
}

func TestGoBlocksAreCompiledCode(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var sources strings.Builder
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && (name != "." && name != ".ci" && entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case path.Ext(name) == ".go":
			sources.WriteString(squeeze(read(t, name)) + "\n")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range pages(t) {
		for _, block := range blocks(read(t, name), "go") {
			builtByFrameworkTest := name == "README.md" && strings.HasPrefix(block, "package main")
			if !builtByFrameworkTest && !strings.Contains(sources.String(), squeeze(block)) {
				t.Errorf("%s has code that no file has:\n%s", name, block)
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\- ]`)
	for _, name := range pages(t) {
		if name != "README.md" && !strings.Contains(read(t, "README.md"), "("+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
		prose := regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`").ReplaceAllString(read(t, name), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target := name
			if match[1] != "" {
				target = path.Join(path.Dir(name), match[1])
			}
			_, err := fs.Stat(project, target)
			found := err == nil && match[2] == ""
			if err == nil && !found {
				for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(read(t, target), -1) {
					found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == match[2]
				}
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", name, match[0])
			}
		}
	}
}
