// Package mount judges package openapi by outside programs: kin-openapi's
// validator on public documents, and a real Gitea.
package mount

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
)

// upload is the content of every file that is sent.
const upload = "some bytes"

func TestEveryOperation(t *testing.T) {
	openapi3filter.RegisterBodyDecoder("application/x-tar", openapi3filter.FileBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/sdp", openapi3filter.FileBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/merge-patch+json", openapi3filter.JSONBodyDecoder)
	public := os.Getenv("PUBLIC_DOCUMENTS")
	for name, source := range map[string][2]string{
		"petstore":     {filepath.Join(public, "petstore.yaml.gz"), "petstore.yaml"},
		"docker":       {filepath.Join(public, "docker.yaml.gz"), "docker.yaml"},
		"kubernetes":   {filepath.Join(public, "kubernetes.json.gz"), "kubernetes.json"},
		"stripe":       {filepath.Join(public, "stripe.json.gz"), "stripe.json"},
		"openai":       {filepath.Join(public, "openai.yaml.gz"), "openai.yaml"},
		"digitalocean": {filepath.Join(public, "digitalocean.tar.gz"), "digitalocean/DigitalOcean-public.v2.yaml"},
		"github":       {os.Getenv("GITHUB_PACKAGE"), "package/generated/api.github.com.json"},
	} {
		t.Run(name, func(t *testing.T) { checkDocument(t, name, unpack(t, source[0], source[1])) })
	}
}

func checkDocument(t *testing.T, name, path string) {
	doc := judge(path)
	var v validator
	server := httptest.NewServer(&v)
	defer server.Close()
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{File: path, BaseURL: server.URL}))
	sh := incurtest.New(t, app)
	sh.WriteFile("upload.bin", upload)

	total, passed, helped := 0, 0, 0
	for _, path := range slices.Sorted(maps.Keys(doc.Paths.Map())) {
		item := doc.Paths.Value(path)
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			v.route = &routers.Route{Spec: doc, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
			id := v.route.Operation.OperationID
			total, v.neededHelp = total+1, false
			switch err, why := checkOperation(sh, &v), exceptions[name+" "+id]; {
			case err == nil && why != "":
				t.Errorf("%s passes, so it is no exception", id)
			case err == nil && v.neededHelp:
				helped++
			case err == nil:
				passed++
			case why == "":
				t.Errorf("%s: %.500s", id, strings.Join(strings.Fields(err.Error()), " "))
			}
		}
	}
	t.Logf("%s: of %d operations, %d pass, and %d more with their brackets read here", name, total, passed, helped)
}

// checkOperation builds help and schemas, and sends the least input and then the most.
func checkOperation(sh *incurtest.Shell, v *validator) error {
	id := v.route.Operation.OperationID
	if r := sh.Agent("api", id, "--help"); r.Err != nil {
		return r.Err
	}
	var schema struct{ Input inputSchema }
	if r := sh.Agent("api", id, "--schema"); r.Err != nil || json.Unmarshal([]byte(r.Data), &schema) != nil {
		return fmt.Errorf("no schema: %s", r.Stdout)
	}
	for optional := range 2 {
		args, err := schema.Input.generate(v, optional)
		if err != nil {
			return err
		}
		v.verdict = errors.New("no request came")
		line := must(json.Marshal(args))
		if r := sh.Person("api", id, "--yes", "--input-json", string(line)); r.Err != nil {
			return r.Err
		}
		if v.verdict != nil {
			return v.verdict
		}
	}
	return nil
}

type inputSchema struct {
	Properties map[string]struct {
		Description string
		Type        any
	}
}

// generate returns JSON input under the document's names, told apart as the docs say.
func (s inputSchema) generate(v *validator, optional int) (map[string]any, error) {
	args, taken := map[string]any{}, map[string]bool{"yes": true, "dryRun": true}
	taken["all"] = strings.HasPrefix(s.Properties["all"].Description, "Fetch every page")
	keyOf := func(name string) string {
		if taken[name] {
			words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_-.", r) })
			name = "arg"
			for _, word := range words {
				name += strings.ToUpper(word[:1]) + word[1:]
			}
		}
		if taken[name] {
			name += "2"
		}
		taken[name] = true
		return name
	}
	v.expected, v.body = nil, nil
	for _, p := range parameters(v.route) {
		key := keyOf(p.Name)
		if !p.Required && optional == 0 || p.In == "header" && slices.Contains([]string{"content-type", "accept"}, strings.ToLower(p.Name)) {
			continue
		}
		value, ok := generate(p.Schema, optional, 0)
		if !ok && p.Required {
			return nil, fmt.Errorf("no value was found for %s", p.Name)
		} else if ok && value != nil {
			args[key], v.expected = value, append(v.expected, expectation{p, value})
		}
	}

	body := v.route.Operation.RequestBody
	if body == nil || !body.Value.Required && optional == 0 {
		return args, nil
	}
	isFile := func(key string) bool { return strings.Contains(s.Properties[key].Description, "A file to upload") }
	if isFile("file") && body.Value.Content["multipart/form-data"] == nil {
		args["file"] = "upload.bin"
		return args, nil
	}
	schema := s.bodySchema(body.Value.Content, isFile)
	value, ok := generate(schema, optional, 0)
	fields, isObject := value.(map[string]any)
	switch _, isWhole := s.Properties["body"]; {
	case !ok:
		return nil, errors.New("no body was found")
	case !isObject || isWhole && (schema == nil || !hasProperty(schema.Value, "body")):
		args[keyOf("body")] = value
		return args, nil
	}
	v.body = fields
	for name, field := range fields {
		key := keyOf(name)
		if args[key] = field; isFile(key) && s.Properties[key].Type == "array" {
			args[key] = []string{"upload.bin"}
		} else if isFile(key) {
			args[key] = "upload.bin"
		}
	}
	return args, nil
}

// bodySchema returns that of the media type which the command has chosen.
func (s inputSchema) bodySchema(content openapi3.Content, isFile func(string) bool) *openapi3.SchemaRef {
	types := []string{"application/json", "application/merge-patch+json", "multipart/form-data"}
	if slices.ContainsFunc(slices.Collect(maps.Keys(s.Properties)), isFile) {
		types = types[2:]
	}
	for _, mediaType := range slices.Concat(types, slices.Sorted(maps.Keys(content))) {
		if content[mediaType] != nil {
			return content[mediaType].Schema
		}
	}
	return nil
}

func hasProperty(s *openapi3.Schema, name string) bool {
	s = flatten(s)
	return s.Properties[name] != nil || slices.ContainsFunc(slices.Concat(s.OneOf, s.AnyOf), func(branch *openapi3.SchemaRef) bool {
		return hasProperty(branch.Value, name)
	})
}

func parameters(route *routers.Route) []*openapi3.Parameter {
	var all []*openapi3.Parameter
	for _, in := range []string{"path", "query", "header", "cookie"} {
		for _, ref := range slices.Concat(route.Operation.Parameters, route.PathItem.Parameters) {
			isKnown := slices.ContainsFunc(all, func(p *openapi3.Parameter) bool { return p.In == in && p.Name == ref.Value.Name })
			if ref.Value.In == in && !isKnown {
				all = append(all, ref.Value)
			}
		}
	}
	return all
}

// exceptions are the operations that do not pass, each with the reason.
var exceptions = map[string]string{
	"openai createTranscription":                   untypedPart,
	"openai createTranslation":                     untypedPart,
	"openai createImageEdit":                       untypedPart,
	"openai createImageVariation":                  untypedPart,
	"openai createVideo":                           untypedPart,
	"github dependabot/list-alerts-for-enterprise": textOrList,
	"github dependabot/list-alerts-for-org":        textOrList,
	"github dependabot/list-alerts-for-repo":       textOrList,
	"digitalocean dropletActions_post_byTag":       "every body that matches one alternative of its oneOf matches both, or no discriminator",
	"docker ImageBuild":                            "its body is application/octet-stream, and its Content-type header can only be application/x-tar",
	"stripe PostFiles":                             "kin-openapi reads no brackets in a multipart body, and the document asks for them",
}

const (
	untypedPart = `kin-openapi reads the part "model" as null, because its schema is an anyOf with no type`
	textOrList  = `the parameter "has" is text or a list, and kin-openapi reads text as a list`
)
