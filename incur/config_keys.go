package incur

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/files/paths"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// configReader checks the shape of the whole file, but reads only the options
// on the way to the command, so that it reflects on no other and loads no Lazy.
type configReader struct {
	source  input.Source
	lineage []*node
	// builtins are the flags of extensions, and path is the file that is being read.
	builtins []*input.Field
	path     string
	values   input.Values
	problems []input.Problem
}

func (r *configReader) report(key, message, hint string) {
	if len(r.problems) < input.MaxProblems {
		r.problems = append(r.problems, input.Problem{Path: key, Message: message, Hint: hint, Source: r.source})
	}
}

// unknown reports a key that is not among known. advice is for one that resembles none of them.
func (r *configReader) unknown(prefix, key, what string, known []string, advice string) {
	hint := suggest.Hint(key, known)
	if hint == "" {
		hint = "Known here: " + cmp.Or(strings.Join(known, ", "), "none") + ". " + advice
	}
	key = excerpt.Of(key)
	r.report(prefix+key, fmt.Sprintf("unknown %s %q", what, prefix+key), hint)
}

// isObject reports whether v is an object, and a problem for any other value but null,
// which is what YAML makes of an empty section.
func (r *configReader) isObject(v jsonx.Value, key string) bool {
	if v.Kind() != jsonx.Object && v.Kind() != jsonx.Null {
		r.report(key, fmt.Sprintf("%s must be an object of keys and values, but its type is %s", cmp.Or(key, "the file"), v.Kind()), "")
	}
	return v.Kind() == jsonx.Object
}

// isIgnoredKey reports a key at the top that is for an editor, or holds YAML's anchors.
func isIgnoredKey(key string) bool {
	return key == "$schema" || strings.HasPrefix(key, "x-") || strings.HasPrefix(key, ".")
}

// section reads the part of the file for n. prefix is its key, with a trailing dot.
func (r *configReader) section(n *node, v input.Given, prefix string) {
	if !r.isObject(v.JSON, strings.TrimSuffix(prefix, ".")) {
		return
	}
	var options, commands input.Given
	for key, member := range v.Members() {
		switch {
		case key == "options":
			options = member
		case key == "commands":
			commands = member
		case prefix != "" || !isIgnoredKey(key):
			r.unknown(prefix, key, "key", []string{"options", "commands"}, "Flags go under options.")
		}
	}
	if r.isObject(options.JSON, prefix+"options") {
		r.options(n, options, prefix+"options.")
	}
	if !r.isObject(commands.JSON, prefix+"commands") {
		return
	}
	for name, section := range commands.Members() {
		if child := r.child(n, name); child != nil {
			r.section(child, section, prefix+"commands."+name+".")
			continue
		}
		var names []string
		for _, child := range n.declared() {
			if visibleNode(child) {
				names = append(names, child.name)
			}
		}
		r.unknown(prefix+"commands.", name, "command", names, "Built-in commands and aliases have no section.")
	}
}

// child returns the node whose section is name inside that of n, or nil. A Lazy
// that the call does not go into stands for any name that it might hold.
func (r *configReader) child(n *node, name string) *node {
	if n.isLazy() {
		return n
	}
	if at := slices.Index(r.lineage, n); at >= 0 {
		below := r.lineage[at+1:]
		if i := slices.IndexFunc(below, func(step *node) bool { return step.name != "" }); i >= 0 && below[i].name == name {
			return below[i]
		}
	}
	if child := n.declaredAs(name); child != nil && child.name == name {
		return child
	}
	for _, child := range n.declared() {
		if child.name == "" {
			return child
		}
	}
	if group := n.mergedInto(); group != nil {
		return r.child(group, name)
	}
	if n.mayMerge() {
		return &node{kind: lazyNode, group: &group{}}
	}
	return nil
}

func (r *configReader) options(n *node, options input.Given, prefix string) {
	if options.JSON.Get("yes") != "" {
		r.report(prefix+"yes", prefix+"yes is not allowed: a file cannot confirm a destructive command", "Remove it, and pass --yes when you mean it.")
		return
	}
	if !slices.Contains(r.lineage, n) {
		return
	}
	fields := append(n.configurable(), r.builtins...)
	if group := n.mergedInto(); group != nil { // the section is that of the group's own command too
		fields = append(fields, group.configurable()...)
	}
	spelled := map[*input.Field]string{}
	for key, value := range options.Members() {
		switch f := optionNamed(fields, key); {
		case f == nil && n.partner() != nil: // it may be a global flag of the Lazy, which is not loaded
		case f == nil:
			var names []string
			for _, f := range fields {
				if !f.Hidden {
					names = append(names, f.Name)
				}
			}
			r.unknown(prefix, key, "option", names, "A subcommand's flags go under commands.NAME.options; built-in flags cannot be set.")
		case spelled[f] != "":
			r.report(prefix+key, fmt.Sprintf("%s%s repeats %s", prefix, key, spelled[f]), "Keep one of the two.")
		case value.JSON.Kind() != jsonx.Null:
			spelled[f] = key
			r.values.OfferGiven(f, input.Raw{Source: r.source, Origin: prefix + key}, value)
			r.anchorPath(f)
		}
	}
}

// anchorPath has a relative path in an extension's flag start at the file, so that the working directory cannot supply it.
func (r *configReader) anchorPath(f *input.Field) {
	raw, isSet := r.values[f]
	if !isSet || !isExtensionFlag(f) {
		return
	}
	raw.JSON = input.Stored(f, raw, func(path string) string { return paths.Resolve(filepath.Dir(r.path), path) })
	r.values[f] = raw
}

func optionNamed(fields []*input.Field, key string) *input.Field {
	for _, f := range fields {
		if f.Name == key || f.HasKey(key) || slices.Contains(f.Aliases, key) || key != "" && f.Fallback == key {
			return f
		}
	}
	return input.Respelled(fields, key, func(f *input.Field) []string { return append([]string{f.Name, f.Key}, f.Aliases...) })
}

// configurable returns the flags that the options of n may set: those of its
// command, and the global ones.
func (n *node) configurable() []*input.Field {
	return slices.DeleteFunc(n.fields(), func(f *input.Field) bool { return !f.IsFlag() })
}

// fields returns the global fields at n and, if it is a command, its own. The list is the caller's to change.
func (n *node) fields() []*input.Field {
	if command, found := n.command(); found {
		if s, err := command.spec(); err == nil {
			return slices.Clone(s.fields)
		}
	}
	return n.globalFields()
}

func (t *treeReader) configSchema() ([]byte, error) {
	root, err := t.configSection(t.app.root)
	if err != nil {
		return nil, definitionError(err)
	}
	root.Version, root.Title = jsonschema.Version, t.app.name+" config file"
	root.Properties.Set("$schema", &jsonschema.Schema{Type: "string"})
	root.PatternProperties = map[string]*jsonschema.Schema{`^(x-|\.)`: jsonschema.TrueSchema}
	text, err := jsonx.Marshal(root)
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(text+"\n"), "", "  ")
	return indented.Bytes(), err
}

func (t *treeReader) configSection(n *node) (*jsonschema.Schema, error) {
	models, err := n.globalModels()
	if command, found := n.command(); found && err == nil {
		var s *spec
		s, err = command.spec()
		models = s.models()
	}
	if err != nil {
		return nil, err
	}
	if partner := n.partner(); partner != nil && visibleNode(partner) {
		if loaded, err := t.open(partner); err == nil { // listing the members reports a failure
			globals, _ := loaded.globalModels()
			models = append(models, globals...)
		}
	}
	section, options, commands := input.NewObject(), input.NewObject(), input.NewObject()
	section.Description = t.about(n).Summary
	for _, m := range models {
		for _, f := range m.Fields {
			if f.IsFlag() && !f.Hidden {
				for _, key := range append([]string{f.Name, f.Key}, f.Aliases...) {
					options.Properties.Set(key, m.Schema(f))
				}
			}
		}
	}
	if n == t.app.root {
		for _, s := range t.app.extensionSettings(n, nil) {
			for _, key := range s.Names {
				if _, isAuthors := options.Properties.Get(key); !isAuthors {
					options.Properties.Set(key, s.model.Schema(s.field))
				}
			}
		}
	}
	section.Properties.Set("options", options)
	if t.isLeaf(n) {
		return section, nil
	}
	for _, child := range t.children(n, visibleNode) {
		opened, err := t.open(child)
		if err != nil {
			t.leaveOut(err)
			continue
		}
		if inner, err := t.configSection(opened); err != nil {
			t.leaveOutFaulty(child, definitionError(err))
		} else {
			commands.Properties.Set(child.name, inner)
		}
	}
	section.Properties.Set("commands", commands)
	return section, nil
}
