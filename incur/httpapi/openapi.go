package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

// document is an OpenAPI 3.1 description.
type document struct {
	OpenAPI    string      `json:"openapi"`
	Info       jsonx.Value `json:"info"`
	Servers    jsonx.Value `json:"servers"`
	Security   jsonx.Value `json:"security,omitempty"`
	Paths      jsonx.Value `json:"paths"`
	Components jsonx.Value `json:"components"`
}

func (h *handler) serveDocument(w *response, r *http.Request) error {
	if err := checkMethod(w, r, []string{http.MethodGet, http.MethodHead}); err != nil {
		return err
	}
	doc := h.describe(r.Context())
	doc.Servers = "[" + object(member{"url", text(mountPoint(r))}) + "]"
	body, err := jsonx.Marshal(doc)
	if err != nil {
		return err
	}
	w.send(http.StatusOK, jsonType, []byte(body))
	return nil
}

// mountPoint returns what [http.StripPrefix] has taken from the document's path, or "/".
func mountPoint(r *http.Request) string {
	path, _, _ := strings.Cut(r.RequestURI, "?")
	prefix, found := strings.CutSuffix(path, openAPIPath)
	if !found || !strings.HasPrefix(prefix, "/") || strings.HasPrefix(prefix, "//") {
		return "/"
	}
	return prefix
}

// describe reflects on every command, so it waits until the document is asked for.
// A command that cannot be loaded or described is left out, with a warning on stderr.
func (h *handler) describe(ctx context.Context) document {
	if kept := h.document.Load(); kept != nil {
		return *kept
	}
	var paths jsonx.Builder
	ids := operationIDs{}
	caller := webguard.CallerOf(ctx)
	listing := h.app.List(ctx, caller.Narrow(h.process))
	for _, c := range listing.Commands() {
		schema, err := c.Schema()
		if err == nil && !h.opts.canRoute(c.Path) {
			err = fmt.Errorf("it cannot have the path %s", pathOf(c.Path))
		}
		if err != nil {
			warning.Print(h.process.Stderr, fmt.Sprintf("%q is left out of %s: %v", c.Name, openAPIPath, err))
			continue
		}
		e := endpoint{c, jsonx.Value(schema.Input), jsonx.Value(schema.Output)}
		item := []member{{"post", e.operation(ids.claim(c.Name), nil, e.requestBody())}}
		if c.Effect == incur.ReadOnly {
			item = append(item, member{"get", e.operation(ids.claim("get "+c.Name), e.queryParameters(), "")})
		}
		paths.Set(pathOf(c.Path), object(item...))
	}
	doc := document{
		OpenAPI: "3.1.0",
		Info:    object(member{"title", text(h.app.Name())}, member{"description", text(h.app.Summary())}, member{"version", text(h.app.Version())}),
		Paths:   paths.Object(),
	}
	var schemes jsonx.Value
	if h.guard.needsToken {
		doc.Security, schemes = `[{"bearer":[]}]`, `{"bearer":{"type":"http","scheme":"bearer"}}`
	}
	doc.Components = object(member{"schemas", envelope.Components(offsetKey)}, member{"parameters", jsonx.Value(sharedParameters).With("view", viewParameter(h.app))}, member{"securitySchemes", schemes})
	if listing.Err() == nil && caller.Offered == nil {
		h.document.Store(&doc)
	}
	return doc
}

// operationIDs holds the names given so far. Generated clients use them for their methods.
type operationIDs map[string]bool

// claim returns name in lowerCamel, with a number if that is taken.
func (ids operationIDs) claim(name string) string {
	words := names.Split(name)
	for i := 1; i < len(words); i++ {
		letters := []rune(words[i])
		letters[0] = unicode.ToUpper(letters[0])
		words[i] = string(letters)
	}
	base := cmp.Or(strings.Join(words, ""), "call")
	id := base
	for n := 2; ids[id]; n++ {
		id = base + strconv.Itoa(n)
	}
	ids[id] = true
	return id
}

type member struct {
	key   string
	value jsonx.Value
}

// object keeps the order of members, and leaves out those with no value.
func object(members ...member) jsonx.Value {
	var b jsonx.Builder
	for _, m := range members {
		if m.value != "" {
			b.Set(m.key, m.value)
		}
	}
	return b.Object()
}

// text returns s as JSON, or no value if it is empty.
func text(s string) jsonx.Value {
	if s == "" {
		return ""
	}
	return jsonx.Quote(s)
}

func contains(list jsonx.Value, s string) bool {
	return slices.Contains(slices.Collect(list.Items()), jsonx.Quote(s))
}
