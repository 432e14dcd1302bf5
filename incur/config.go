package incur

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/suggest"
)

// InConfigDir begins a path of [Config.Paths] that lies in [Env.ConfigDir].
const InConfigDir = "{config}"

// Config gives flags their values from a file in JSON, with or without
// comments, or in YAML:
//
//	{"options": {…}, "commands": {"db": {"commands": {"list": {"options": {…}}}}}}
//
// A key under "options" is a flag, spelled as the flag or as its JSON name. A
// flag on the command line or in a variable beats the file.
type Config struct {
	// Paths are tried in order, and the first file that exists is read. One may
	// be relative to the working directory, or begin with ~ or [InConfigDir].
	Paths []string
	// Decoders add formats by file extension, such as ".toml". Each turns UTF-8 text into JSON.
	Decoders map[string]func(text []byte) (json []byte, err error)
}

func configError(path, message, hint string) *Error {
	return &Error{
		Code: CodeConfig, Message: path + ": " + message, Details: map[string]any{"file": path},
		Hint: cmp.Or(hint, "Fix the file, or run with --no-config."),
	}
}

// offerConfig adds the config file's values to the call's, and returns its path.
func (inv *invocation) offerConfig() (path string, err error) {
	noConfig, _ := input.ParseBool(inv.builtinValue("no-config").LastWord())
	if inv.app.opts.Config == nil || noConfig || inv.node.isBuiltin() {
		return "", nil
	}
	path, text, err := inv.findConfig()
	if path == "" {
		return "", nil
	}
	var root jsonx.Value
	if err == nil {
		root, err = config.Parse(path, text, inv.app.opts.Config.Decoders)
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return path, configError(path, err.Error(), "")
	}
	reader := configReader{inv: inv, lineage: inv.node.lineage()}
	if reader.section(inv.app.root, root, ""); len(reader.problems) > 0 {
		inv.problems = reader.problems
		return path, inv.refusal(path)
	}
	return path, nil
}

func (inv *invocation) findConfig() (path string, text []byte, err error) {
	env := inv.call.Env
	if named := inv.builtinValue("config").LastWord(); named != "" {
		path = env.Path(named)
		text, err = readFile(path)
		return path, text, err
	}
	for _, path := range inv.app.opts.Config.Paths {
		if rest, ok := strings.CutPrefix(path, InConfigDir); ok {
			if env.ConfigDir() == "" {
				continue
			}
			path = filepath.Join(env.ConfigDir(), rest)
		}
		path = env.Path(path)
		if text, err = readFile(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return path, text, err
		}
	}
	return "", nil, nil
}

// configReader checks the shape of the whole file, but reads only the options
// on the way to the command, so that it reflects on no other.
type configReader struct {
	inv      *invocation
	lineage  []*node
	problems []input.Problem
}

func (r *configReader) report(key, message, hint string) {
	if len(r.problems) < input.MaxProblems {
		r.problems = append(r.problems, input.Problem{Path: key, Message: message, Hint: hint, Source: input.FromConfig})
	}
}

// unknown gives advice where no known name is near.
func (r *configReader) unknown(prefix, key, what string, known []string, advice string) {
	hint := suggest.Hint(key, known)
	if hint == "" {
		hint = "Known here: " + cmp.Or(strings.Join(known, ", "), "none") + ". " + advice
	}
	r.report(prefix+key, fmt.Sprintf("unknown %s %q", what, prefix+key), hint)
}

// isObject lets null pass, which is what YAML makes of an empty section.
func (r *configReader) isObject(v jsonx.Value, key string) bool {
	if v.Kind() != jsonx.Object && v.Kind() != jsonx.Null {
		r.report(key, fmt.Sprintf("%s must be an object of keys and values, but its type is %s", cmp.Or(key, "the file"), v.Kind()), "")
	}
	return v.Kind() == jsonx.Object
}

// section reads the part of the file for n. prefix is its key, with a trailing dot.
func (r *configReader) section(n *node, v jsonx.Value, prefix string) {
	if !r.isObject(v, strings.TrimSuffix(prefix, ".")) {
		return
	}
	for key := range v.Members() {
		if key != "options" && key != "commands" && (key != "$schema" || prefix != "") {
			r.unknown(prefix, key, "key", []string{"options", "commands"}, "Flags go under options.")
		}
	}
	if options := v.Get("options"); r.isObject(options, prefix+"options") {
		r.options(n, options, prefix+"options.")
	}
	if !r.isObject(v.Get("commands"), prefix+"commands") {
		return
	}
	for name, section := range v.Get("commands").Members() {
		if n.group != nil && n.byName[name] != nil && n.byName[name].name == name {
			r.section(n.byName[name], section, prefix+"commands."+name+".")
			continue
		}
		var names []string
		for _, child := range r.inv.app.visible(n) {
			if !child.isBuiltin() {
				names = append(names, child.name)
			}
		}
		r.unknown(prefix+"commands.", name, "command", names, "Built-in commands and aliases have no section.")
	}
}

func (r *configReader) options(n *node, options jsonx.Value, prefix string) {
	if options.Get("yes") != "" {
		r.report(prefix+"yes", prefix+"yes is not allowed: a file cannot confirm a destructive command", "Remove it, and pass --yes when you mean it.")
		return
	}
	if !slices.Contains(r.lineage, n) {
		return
	}
	fields := n.configurable()
	spelled := map[*input.Field]string{}
	for key, value := range options.Members() {
		i := slices.IndexFunc(fields, func(f *input.Field) bool { return f.Name == key || f.Key == key || slices.Contains(f.Aliases, key) })
		switch {
		case i < 0:
			var names []string
			for _, f := range fields {
				if !f.Hidden {
					names = append(names, f.Name)
				}
			}
			r.unknown(prefix, key, "option", names, "A subcommand's flags go under commands.NAME.options; built-in flags cannot be set.")
		case spelled[fields[i]] != "":
			r.report(prefix+key, fmt.Sprintf("%s%s repeats %s", prefix, key, spelled[fields[i]]), "Keep one of the two.")
		case value.Kind() != jsonx.Null:
			spelled[fields[i]] = key
			r.inv.values.Offer(fields[i], input.Raw{Source: input.FromConfig, Origin: prefix + key, JSON: value})
		}
	}
}

// configurable returns the flags that the options of n may set: those of its
// command, and the global ones.
func (n *node) configurable() []*input.Field {
	fields := n.globalFields()
	if command := n.command(); command != nil {
		if s, err := command.prepare(); err == nil {
			fields = slices.Clone(s.fields)
		}
	}
	return slices.DeleteFunc(fields, func(f *input.Field) bool { return !f.IsFlag() })
}
