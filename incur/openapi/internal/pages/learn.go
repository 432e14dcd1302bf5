package pages

import (
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// withCursorFrom returns the plan of an operation that may have any parameter, with the
// one that its first answer calls for. A wrong guess repeats the page, which stops the list.
func (p *Plan) withCursorFrom(a Answer) *Plan {
	if !p.op.IsOpen || p.cursor.exists() || len(p.stated) > 0 {
		return p
	}
	pg := &page{Answer: a}
	for _, f := range pg.collect(nil, nil, a.Body) {
		if len(f.path) == 0 || f.value.Kind() != jsonx.String || isBlank(f.value) || len(pg.lists) == 0 {
			continue
		}
		if name := cursorNamedBy(f.path[len(f.path)-1].Key); name != "" {
			learnt := *p
			learnt.cursor = Param{Name: name, Schema: `{"type":"string"}`}
			return &learnt
		}
	}
	return p
}

// cursorNamedBy returns the parameter that usually takes an answer's key, as pageToken takes nextPageToken.
func cursorNamedBy(key string) string {
	if rest, pointsOn := strings.CutPrefix(key, "next"); pointsOn && isOneOf(cursorParams, rest) {
		rest = strings.TrimLeft(rest, "_-")
		return strings.ToLower(rest[:1]) + rest[1:]
	}
	if isOneOf(" continue continuationtoken nexttoken ", key) {
		return key
	}
	return ""
}
