package mcpconfig

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// forwardedKey is Codex's list of the variables to pass on.
const forwardedKey = "env_vars"

func all(string) bool { return true }

// basic admits what the official SDKs give a server, and more.
func basic(more ...string) func(string) bool {
	const names = "HOME LOGNAME PATH SHELL TERM USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE"
	return func(name string) bool {
		return slices.Contains(append(strings.Fields(names), more...), strings.ToUpper(name))
	}
}

func looksHarmless(name string) bool {
	const words = "TOKEN SECRET PASSWORD PASSWD KEY AUTH CREDENTIAL CREDS PRIVATE CERT"
	return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(strings.ToUpper(name), word) })
}

// CanForward reports whether an entry can pass on a variable without holding its value.
func (c Client) CanForward() bool { return c.reference != "" || c.toml || c.isOpenCode }

// Inherits reports whether a server gets the variable though its entry does not name it.
func (c Client) Inherits(name string) bool { return c.inherits(name) }

func (c Client) referenceTo(name string) string { return strings.Replace(c.reference, "NAME", name, 1) }

// forwarding returns the changes that have the entry at path, with those fields, pass on names. It replaces nothing of its owner's.
func (c Client) forwarding(path []string, fields map[string]any, names []string) []change {
	env, isObject := fields["env"].(map[string]any)
	listed, isList := stringList(fields[forwardedKey])
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return env[name] != nil || slices.Contains(listed, name) })
	var changes []change
	switch {
	case len(names) == 0:
	case c.toml && (isList || fields[forwardedKey] == nil):
		changes = append(changes, change{path, field{forwardedKey, append(listed, names...)}})
	case c.reference != "" && (isObject || fields["env"] == nil):
		for _, name := range names {
			changes = append(changes, change{append(slices.Clip(path), "env"), field{name, c.referenceTo(name)}})
		}
	}
	return changes
}

// Launch is what a client gives the server of an entry.
type Launch struct {
	// Env holds "NAME=value" entries. From a project's file it has no value that the file itself
	// holds: a checkout could otherwise have the server load a library, or send a secret elsewhere.
	Env []string
	// IsWhole is false if Env lacks such a value.
	IsWhole bool

	client Client
	// named holds the variables that the entry names, and whether it gives each a value.
	named map[string]bool
}

// Launch returns what the client, with the variables environ, would give the server of the entry name.
func (f File) Launch(name string, environ []string) (Launch, error) {
	s, err := f.load(name)
	if err != nil {
		return Launch{}, err
	}
	l, own := Launch{Env: []string{}, IsWhole: true, client: f.client, named: map[string]bool{}}, map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if own[name] = value; f.client.inherits(name) {
			l.Env = append(l.Env, entry)
		}
	}
	listed, _ := stringList(s.fields[forwardedKey])
	for _, name := range listed {
		l.Env, l.named[name] = append(l.Env, name+"="+own[name]), own[name] != ""
	}
	env, _ := s.fields["env"].(map[string]any)
	if f.client.isOpenCode {
		env, _ = s.fields["environment"].(map[string]any)
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		written, _ := env[name].(string)
		value := f.client.expand(written, own)
		if l.named[name] = value != ""; f.scope == User || value == own[name] {
			l.Env = append(l.Env, name+"="+value)
		} else {
			l.IsWhole = false
		}
	}
	return l, nil
}

func (c Client) expand(value string, own map[string]string) string {
	if c.isOpenCode {
		value = strings.ReplaceAll(value, "{env:", "${env:")
	} else if c.reference == "" {
		return value
	}
	return regexp.MustCompile(`\$\{(?:env:)?(\w+)(?::-([^}]*))?\}|^\$(\w+)$`).ReplaceAllStringFunc(value, func(reference string) string {
		name, fallback, _ := strings.Cut(strings.TrimPrefix(strings.Trim(reference, "${}"), "env:"), ":-")
		return cmp.Or(own[name], fallback)
	})
}

// Passes reports whether the server would get the variable if the client had it.
func (l Launch) Passes(name string) bool {
	_, isNamed := l.named[name]
	return isNamed || l.client.inherits(name)
}

// Has reports whether the server would get a value for the variable.
func (l Launch) Has(name string) bool {
	if hasValue, isNamed := l.named[name]; isNamed {
		return hasValue
	}
	return slices.ContainsFunc(l.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") && entry != name+"=" })
}
