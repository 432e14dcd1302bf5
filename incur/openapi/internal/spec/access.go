package spec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
)

// Access is where a request goes and what it may be sent with. The fields are as in an [Operation].
type Access struct {
	Server   string
	Security [][]string
}

// Access returns that of a request which is no operation: the server that most
// operations have, and every set of schemes that any takes, the most usual first.
func (a *API) Access() Access {
	var servers, sets tally
	for _, e := range a.All() {
		if own, err := a.parts.access(e.Number); err == nil {
			servers.add(own.Server)
			for _, together := range own.Security {
				sets.add(together...)
			}
		}
	}
	usual := Access{Security: sets.ranked()}
	if ranked := servers.ranked(); len(ranked) > 0 {
		usual.Server = ranked[0][0]
	}
	return usual
}

// tally counts how often each list of names comes.
type tally struct {
	lists  [][]string
	counts map[string]int
}

func (t *tally) add(list ...string) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	if t.counts[keyOf(list)]++; t.counts[keyOf(list)] == 1 {
		t.lists = append(t.lists, list)
	}
}

func (t *tally) ranked() [][]string {
	slices.SortStableFunc(t.lists, func(a, b []string) int { return t.counts[keyOf(b)] - t.counts[keyOf(a)] })
	return t.lists
}

func keyOf(list []string) string { return strings.Join(list, "\x00") }

func (d *document) access(number int) (Access, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.places[number]
	return Access{d.server(p), d.security(p, nil)}, p.fault
}

func (x index) access(number int) (Access, error) {
	part, err := x.part(strconv.Itoa(number))
	own := Access{Server: part.Get("server").Text()}
	for together := range part.Get("security").Items() {
		own.Security = append(own.Security, jsonschema.Strings(together))
	}
	return own, err
}
