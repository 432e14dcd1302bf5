package cobracli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// flagSchema describes a flag by the name of its type. One that pflag does not define is text.
func flagSchema(flag *pflag.Flag) jsonx.Value {
	name := flag.Value.Type()
	schema, spelling := jsonx.Value(`{"type":"`+jsonType(name)+`"}`), `{"short":`+jsonx.Quote(flag.Shorthand)+"}"
	switch item := strings.TrimSuffix(strings.TrimSuffix(name, "Slice"), "Array"); {
	case name == "count":
		spelling = spelling.With("counts", "true")
	case strings.HasPrefix(name, "stringTo"):
		schema = jsonx.Value(`{"type":"object","additionalProperties":{"type":"` + jsonType(strings.ToLower(name[len("stringTo"):])) + `"}}`)
	case item != name:
		schema = jsonx.Value(`{"type":"array","items":{"type":"` + jsonType(item) + `"}}`)
		spelling = spelling.With("splits", jsonx.Value(strconv.FormatBool(strings.HasSuffix(name, "Slice"))))
	case slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue):
	case jsonType(name) == "string":
		schema = schema.With("default", jsonx.Quote(flag.DefValue))
	default:
		if value, err := jsonx.Parse([]byte(flag.DefValue)); err == nil {
			schema = schema.With("default", value)
		}
	}
	if _, usage := pflag.UnquoteUsage(flag); usage != "" {
		schema = schema.With("description", jsonx.Quote(usage))
	}
	return schema.With("x-flag", spelling)
}

func jsonType(name string) string {
	switch strings.TrimRight(name, "0123456789") {
	case "bool":
		return "boolean"
	case "int", "uint", "count":
		return "integer"
	case "float":
		return "number"
	}
	return "string"
}

// flagValues returns what to set flag to, once for each, so that pflag reads value back.
func flagValues(flag *pflag.Flag, value jsonx.Value) []string {
	if value.IsScalar() {
		return slices.DeleteFunc([]string{value.Text()}, func(string) bool { return value == "null" })
	}
	var texts []string
	for item := range value.Items() {
		texts = append(texts, item.Text())
	}
	for key, member := range value.Members() {
		texts = append(texts, key+"="+member.Text())
	}
	for i, text := range texts {
		if name := flag.Value.Type(); name == "stringSlice" || name == "stringToString" && strings.Count(text, "=") > 1 { // which are read as CSV
			texts[i] = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
	}
	return texts
}

// flagWords attaches each value to its flag, so that none can be taken for another flag.
func flagWords(flag *pflag.Flag, value jsonx.Value) []string {
	words := flagValues(flag, value)
	for i, text := range words {
		words[i] = "--" + flag.Name + "=" + text
	}
	return words
}
