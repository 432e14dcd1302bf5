package cloud

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

// Build returns the command lines that start the tool on incur-go and on npm
// incur. Both serve MCP progressively if CLOUD_MCP is "progressive".
func (t *Tool) Build(w *rig.Workspace, node string) (ours, theirs []string, err error) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"pascal": pascal, "camel": camel, "goField": goField, "zod": zod, "words": strings.Fields,
	}).ParseFS(files, "*.tmpl")
	if err != nil {
		return nil, nil, err
	}
	if err := errors.Join(
		w.Generate("src/cloud/main.go", templates.Lookup("incur-go.tmpl"), t),
		w.Generate("src/cloud/main.js", templates.Lookup("npm-incur.tmpl"), t),
	); err != nil {
		return nil, nil, err
	}
	binary, err := w.Build(t.Name, "./src/cloud")
	return []string{binary}, []string{node, w.Path("src/cloud/main.js")}, err
}

func pascal(kebab string) string {
	words := strings.Split(kebab, "-")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func camel(kebab string) string { return kebab[:1] + pascal(kebab)[1:] }

func goField(f Flag) string {
	goType := map[string]string{"text": "string", "enum": "string", "int": "int", "bool": "bool", "list": "[]string"}[f.Type]
	tags := fmt.Sprintf("name:%q help:%q", f.Name, f.Help)
	if f.Enum != nil {
		tags += fmt.Sprintf(" enum:%q", strings.Join(f.Enum, ","))
	}
	switch {
	case f.Required:
		tags += ` required:""`
	case f.Default != "":
		tags += fmt.Sprintf(" default:%q", f.Default)
	case f.Enum != nil:
		goType = "*" + goType
	}
	return fmt.Sprintf("%s %s `%s`", pascal(f.Name), goType, tags)
}

func zod(f Flag) string {
	schema := map[string]string{
		"text": "z.string()", "int": "z.number()", "bool": "z.boolean()", "list": "z.array(z.string())",
		"enum": "z.enum(['" + strings.Join(f.Enum, "', '") + "'])",
	}[f.Type]
	switch {
	case f.Required:
	case f.Default == "":
		schema += ".optional()"
	case f.Type == "int":
		schema += ".default(" + f.Default + ")"
	default:
		schema += ".default(" + strconv.Quote(f.Default) + ")"
	}
	return schema + ".describe(" + strconv.Quote(f.Help) + ")"
}
