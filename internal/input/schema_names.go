package input

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

// maxKeyLength is the longest input key that the strictest model APIs take.
const maxKeyLength = 64

// keptFlags are built-in flags that an author may take, but not a schema, which
// may be anyone's: agents use them on every command without looking.
func keptFlags() []string {
	return strings.Fields("--input-json --schema --llms --llms-full --format --full-output --filter-output " +
		"--token-count --token-limit --token-offset --config --no-config")
}

// nameFields gives each property a flag and a JSON key that nothing else has.
// A name that is taken gets "arg" before it, and then a number after it.
func nameFields(fields, globals []*Field) {
	flags, keys := takenNames{}, takenNames{}
	for _, flag := range append(reservedFlags(), keptFlags()...) {
		flags[flag] = true
	}
	for _, key := range reservedKeys() {
		keys[key] = true
	}
	for _, global := range globals {
		for _, spelling := range global.Spellings() {
			flags[spelling] = true
		}
		keys[global.Key] = true
	}

	// A property that can keep its own spelling does, wherever it stands.
	for _, f := range fields {
		f.Key = ""
		if f.Property == safeKey(f.Property) && keys.take(f.Property) {
			f.Key = f.Property
		}
		if spelling := f.published.Get(flagKeyword); spelling != "" {
			f.spellAs(spelling)
			flags.take(f.Label())
		} else if f.Property == flagName(f.Property) && flags.take("--"+f.Property) {
			f.Name = f.Property
		}
	}
	for _, f := range fields {
		if name := flagName(f.Property); f.Name == "" && f.Positional {
			f.Name = name
		} else if f.Name == "" {
			f.Name = flags.takeOne("--"+name, "--arg-"+name, "-")[len("--"):]
		}
		if f.Key == "" {
			key := safeKey(f.Property)
			f.Key = keys.takeOne(key, names.Camel("arg-"+key[:min(len(key), maxKeyLength-8)]), "")
			f.takesProperty = keys.take(f.Property)
		}
	}
	for _, f := range fields {
		if f.IsFlag() && f.Type.Kind == Bool && f.Default == "true" && flags.take("--no-"+f.Name) {
			f.Negated = "no-" + f.Name
		}
	}
}

// flagKeyword marks a property that is already some program's flag, and so keeps its name.
const flagKeyword = "x-flag"

func (f *Field) spellAs(spelling jsonx.Value) {
	f.Name, f.Shorts, f.published = f.Property, []rune(spelling.Get("short").Text()), f.published.Without(flagKeyword)
	if f.Counter = spelling.Get("counts") == "true"; spelling.Get("splits") == "false" {
		f.Sep = 0
	}
}

// takenNames is a set from which each name can be taken once.
type takenNames map[string]bool

// take reports whether name was free.
func (n takenNames) take(name string) bool {
	free := !n[name]
	n[name] = true
	return free
}

// takeOne returns the first that is free of wanted, fallback, and fallback with a number.
func (n takenNames) takeOne(wanted, fallback, beforeNumber string) string {
	if n.take(wanted) {
		return wanted
	}
	name := fallback
	for number := 2; !n.take(name); number++ {
		name = fallback + beforeNumber + strconv.Itoa(number)
	}
	return name
}

// flagName turns any property into kebab-case: pageSize, page_size and page[size] into page-size.
func flagName(property string) string {
	return cmp.Or(names.Slug(property), "arg")
}

// safeKey returns property in the characters that every MCP client takes in a key: a[b] becomes a_b.
func safeKey(property string) string {
	key := strings.Join(names.SplitASCII(property, "_.-"), "_")
	return cmp.Or(key[:min(len(key), maxKeyLength)], "arg")
}
