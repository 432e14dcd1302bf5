// Package cloud describes a fictional cloud's tool, and builds it on incur-go and on npm incur.
package cloud

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

//go:embed cloud.txt responses *.tmpl
var files embed.FS

// Tool is the description from which both programs are generated.
type Tool struct {
	Name, Summary string
	Groups        []*Group
	Responses     []*Response
}

// Group is a top-level group of commands.
type Group struct {
	Name, Summary string
	Commands      []*Command
}

// Command is one command of a group.
type Command struct {
	Group, Name, Summary, Verb string
	// NameHelp describes the argument "name". A command without it takes no argument.
	NameHelp string
	Flags    []Flag
	Response *Response
}

// Flag is one flag. Type is text, int, bool, list or enum.
type Flag struct {
	Name, Type, Help, Default string
	Enum                      []string
	Required                  bool
}

// Response is what the command line Args gives.
type Response struct {
	Args []string
	Data json.RawMessage
	Next *struct{ Command, Description string }
}

// Commands returns the commands of all groups.
func (t *Tool) Commands() (all []*Command) {
	for _, g := range t.Groups {
		all = append(all, g.Commands...)
	}
	return all
}

// Path returns the command's words.
func (c *Command) Path() []string { return []string{c.Group, c.Name} }

// Load reads the description.
func Load() (*Tool, error) {
	text, err := files.ReadFile("cloud.txt")
	if err != nil {
		return nil, err
	}
	p := parser{common: map[string][]Flag{}}
	p.Name, p.Summary = "cloud", "Manage Acme Cloud servers, storage, networks, databases, Kubernetes and access"
	for i, line := range strings.Split(string(text), "\n") {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			if err := p.read(words); err != nil {
				return nil, fmt.Errorf("cloud.txt:%d: %w", i+1, err)
			}
		}
	}
	for _, c := range p.Commands() {
		c.Flags = append(c.Flags, p.common[c.Verb]...)
	}
	return &p.Tool, p.loadResponses()
}

func (t *Tool) loadResponses() error {
	names, _ := fs.Glob(files, "responses/*.json")
	commands := t.Commands()
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		r := new(Response)
		if err := json.Unmarshal(text, r); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		i := slices.IndexFunc(commands, func(c *Command) bool { return len(r.Args) >= 2 && slices.Equal(c.Path(), r.Args[:2]) })
		if i < 0 {
			return fmt.Errorf("%s: %q is not a command", name, r.Args)
		}
		commands[i].Response, t.Responses = r, append(t.Responses, r)
	}
	return nil
}
