package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
	"github.com/incurgo/incur-go/internal/bench/tokens/cloud"
)

// The names of texts, beside those of help and responses.
const (
	frontMatter      = "skill/front-matter"
	skillBody        = "skill/body"
	skillReferences  = "skill/references"
	plainTools       = "mcp/plain"
	progressiveTools = "mcp/progressive"
	topHelp          = "help/top"
	index            = "llms"
	refusal          = "toon/refusal"
)

func textName(kind string, args []string) string { return kind + "/" + args[0] + "-" + args[1] }

// program is the cloud tool on one framework, and what it showed.
type program struct {
	*bench
	name   string
	argv   []string
	texts  map[string]string
	tokens map[string]int
}

func (b *bench) collect(t *cloud.Tool, name string, argv []string) (*program, error) {
	p := &program{b, name, argv, map[string]string{}, map[string]int{}}
	if err := b.emptyHome(); err != nil {
		return nil, err
	}
	errs := []error{p.record(topHelp, false, "--help"), p.record(index, false, "--llms")}
	for _, c := range t.Commands() {
		errs = append(errs, p.record(textName("help", c.Path()), false, c.Group, c.Name, "--help"))
	}
	for _, r := range t.Responses {
		errs = append(errs, p.checkData(r), p.record(textName("default", r.Args), false, r.Args...),
			p.record(textName("toon", r.Args), false, slices.Concat(r.Args, []string{"--format", "toon"})...))
	}
	errs = append(errs, p.record(refusal, true, "compute", "list-instances", "--region", "mars", "--format", "toon"),
		p.recordTools(plainTools, "plain"), p.recordTools(progressiveTools, "progressive"), p.recordSkills())
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for key, text := range p.texts {
		var err error
		if p.tokens[key], err = b.count(name+"/"+key, text); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// record keeps stdout and stderr together, as an agent sees them.
func (p *program) record(name string, fails bool, args ...string) error {
	cmd := p.Command(slices.Concat(p.argv, args)...)
	text, err := cmd.CombinedOutput()
	if (err != nil) != fails {
		return fmt.Errorf("%s: unexpected %s\n%s", cmd, cmd.ProcessState, text)
	}
	p.texts[name] = string(text)
	return nil
}

// checkData makes sure that a response holds the described data and no other.
func (p *program) checkData(r *cloud.Response) error {
	cmd := p.Command(slices.Concat(p.argv, r.Args, []string{"--format", "json", "--full-output"})...)
	text, err := rig.Output(cmd)
	if err != nil {
		return err
	}
	var got struct{ Data any }
	var want any
	if err := errors.Join(json.Unmarshal([]byte(text), &got), json.Unmarshal(r.Data, &want)); err != nil {
		return err
	}
	if !reflect.DeepEqual(got.Data, want) {
		return fmt.Errorf("%s gave other data: %s", cmd, text)
	}
	return nil
}

// recordSkills installs the skills in the workspace's home directory, and reads them.
func (p *program) recordSkills() error {
	if _, err := rig.Output(p.Command(slices.Concat(p.argv, []string{"skills", "add"})...)); err != nil {
		return err
	}
	return filepath.WalkDir(p.Path("home/.agents/skills"), func(path string, entry os.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if entry.Name() != "SKILL.md" {
			p.texts[skillReferences] += string(text)
			return nil
		}
		front, body, found := strings.Cut(strings.TrimPrefix(string(text), "---\n"), "\n---\n")
		if !found {
			return fmt.Errorf("%s has no front matter", path)
		}
		p.texts[frontMatter] += front + "\n"
		p.texts[skillBody] += body
		return nil
	})
}
