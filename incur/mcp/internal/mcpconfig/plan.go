package mcpconfig

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/files/fileedit"
)

// Action is what a plan does to its file.
type Action string

// The actions. Only Unchanged and Absent write nothing.
const (
	Created   Action = "created"   // the file was missing or empty
	Added     Action = "added"     // the file had no such entry
	Updated   Action = "updated"   // the entry had another command or other arguments
	Unchanged Action = "unchanged" // the entry is as wanted
	Removed   Action = "removed"   // the entry goes, with all its keys
	Absent    Action = "absent"    // there is no entry to remove
)

// A Plan is an edit that has been worked out and checked, but not written.
type Plan struct {
	Action   Action
	Previous *Entry // what the file holds under the name, or nil

	writes bool
	after  []byte
}

// PlanAdd plans to store e under name. An existing entry keeps its other keys,
// such as env; one that describes a remote server is refused. The entry passes on
// the variables that forward names, if the client [Client.CanForward].
func (f File) PlanAdd(name string, e Entry, forward ...string) (Plan, error) {
	if name == "" || e.Command == "" {
		return Plan{}, errors.New("an MCP server needs a name and a command")
	}
	for _, s := range append([]string{name, e.Command}, e.Args...) {
		if !utf8.ValidString(s) {
			return Plan{}, fmt.Errorf("%q is not valid UTF-8, so no configuration file can hold it", s)
		}
	}
	s, err := f.load(name)
	if err != nil {
		return Plan{}, err
	}
	forwarding := f.client.forwarding(s.path, s.fields, forward)
	command, args := field{"command", e.Command}, field{"args", e.Args}
	if f.client.isOpenCode {
		command.value = append([]string{e.Command}, e.Args...)
		args = command
	}

	if s.entry == nil {
		fields := []field{command, args}
		if f.client.isOpenCode {
			fields = []field{{"type", "local"}, command}
		}
		if f.client.typed {
			fields = slices.Insert(fields, 0, field{"type", "stdio"})
		}
		if f.client.listsTools {
			fields = append(fields, field{"tools", []string{"*"}})
		}
		action := Added
		if s.isNew {
			action = Created
		}
		return f.plan(s, action, append([]change{{s.path[:1], field{name, fields}}}, forwarding...)...)
	}

	// A command beside a url stops Codex from loading any of its configuration.
	if key := remoteKey(s.fields); key != "" {
		return Plan{}, f.blame(&Error{
			Line:    s.doc.line(s.fieldPath(key)),
			Problem: fmt.Sprintf("%q already names a remote server", name),
			Fix:     "rename or remove that entry",
		})
	}
	var changes []change
	if s.entry.Command != e.Command {
		changes = append(changes, change{s.path, command})
	}
	if !slices.Equal(s.entry.Args, e.Args) {
		changes = append(changes, change{s.path, args})
	}
	if changes = append(changes, forwarding...); changes == nil {
		return f.plan(s, Unchanged)
	}
	return f.plan(s, Updated, changes...)
}

// remoteKey returns the key that marks an entry as not started by a command.
func remoteKey(fields map[string]any) string {
	for _, key := range [...]string{"url", "httpUrl"} {
		if _, ok := fields[key]; ok {
			return key
		}
	}
	if kind, ok := fields["type"].(string); ok && kind != "stdio" && kind != "local" {
		return "type"
	}
	return ""
}

// PlanRemove plans to delete the entry under name, whatever it starts; see
// [Plan.Previous]. The file, and the comments around the entry, stay.
func (f File) PlanRemove(name string) (Plan, error) {
	s, err := f.load(name)
	if err != nil {
		return Plan{}, err
	}
	if s.entry == nil {
		return f.plan(s, Absent)
	}
	return f.plan(s, Removed, change{s.path[:1], field{key: name}})
}

func (f File) plan(s *snapshot, action Action, changes ...change) (Plan, error) {
	p := Plan{Action: action, Previous: s.entry, writes: len(changes) > 0, after: s.raw}
	doc := s.doc
	for _, c := range changes {
		text, err := c.edit(doc)
		if err != nil {
			return Plan{}, f.blame(err)
		}
		edited, err := f.parse(text, s.path)
		if err != nil || !c.explains(doc.data(), edited.data()) {
			return Plan{}, f.blame(&Error{
				Line:    s.doc.line(s.path),
				Problem: "the file is laid out in a way that cannot be edited safely",
				Fix:     fmt.Sprintf("edit the entry %q by hand", s.path[1]),
			})
		}
		doc, p.after = edited, s.enc.Encode(text)
	}
	return p, nil
}

// Edit writes what plan returns for the file as it is under its lock; see [fileedit.Update].
func (f File) Edit(ctx context.Context, plan func(File) (Plan, error)) error {
	var perm fs.FileMode = 0o644
	if f.scope == User {
		perm = 0o600 // clients go on to keep tokens in these files
	}
	return fileedit.Update(ctx, f.Path, perm, func(content []byte) ([]byte, error) {
		f.locked = &content
		p, err := plan(f)
		if !p.writes {
			return content, err
		}
		return p.after, err
	})
}
