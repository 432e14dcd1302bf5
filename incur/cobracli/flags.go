package cobracli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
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
	_, usage := pflag.UnquoteUsage(flag)
	if isRequired(flag) { // Our pages say so themselves.
		usage = strings.TrimSpace(strings.NewReplacer("(required)", "", "(Required)", "").Replace(usage))
	}
	if usage != "" {
		schema = schema.With("description", jsonx.Quote(usage))
	}
	return schema.With("x-flag", spelling)
}

func isRequired(flag *pflag.Flag) bool {
	return slices.Contains(flag.Annotations[cobra.BashCompOneRequiredFlag], "true")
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

// flagValues returns what to set flag to, once for each, so that pflag reads value back. It refuses a value that pflag would alter.
func flagValues(flag *pflag.Flag, value jsonx.Value) ([]string, error) {
	kind := flag.Value.Type()
	refuse := func(why string) error {
		return invalid(fmt.Sprintf("%s %s, because the flag --%[1]s has no way to take that", flag.Name, why))
	}
	switch {
	case value == "null":
		return nil, nil
	case value.IsScalar():
		return []string{value.Text()}, nil
	case value.IsEmpty() && slices.Contains([]string{"stringSlice", "boolSlice", "ipSlice", "ipNetSlice"}, kind):
		return []string{""}, nil
	case value.IsEmpty():
		return nil, refuse("must be left out rather than empty")
	}
	var texts []string
	for item := range value.Items() {
		texts = append(texts, item.Text())
	}
	for key, member := range value.Members() {
		if strings.Contains(key, "=") {
			return nil, refuse(`cannot have a key with "="`)
		}
		texts = append(texts, key+"="+member.Text())
	}
	for i, text := range texts {
		quoted := `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		switch kind {
		case "stringSlice":
			texts[i] = quoted
		case "stringToString": // It reads CSV only if there are two equals signs, and otherwise drops outer quotes.
			if strings.Count(text, "=") > 1 {
				texts[i] = quoted
			} else if text != strings.Trim(text, `"`) {
				texts[i] = quoted + "," + quoted
			}
		case "stringToInt", "stringToInt64", "durationSlice", "ipSlice", "ipNetSlice":
			if text == "" || strings.Contains(text, ",") {
				return nil, refuse("cannot have an entry that is empty or holds a comma")
			}
		}
		if texts[i] != text && strings.Contains(text, "\r\n") { // CSV drops the return
			return nil, refuse("cannot hold a carriage return before a line feed")
		}
	}
	return texts, nil
}

// flagWords attaches each value to its flag, so that none can be taken for another flag.
func flagWords(flag *pflag.Flag, value jsonx.Value) ([]string, error) {
	words, err := flagValues(flag, value)
	for i, text := range words {
		words[i] = "--" + flag.Name + "=" + text
	}
	return words, err
}
