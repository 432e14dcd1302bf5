package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/names"
)

const (
	sampleSize    = 100
	maxCandidates = 500
	deepestField  = 3

	// identityScore is the lowest score of a key that identifies its row.
	identityScore = 80
	// usefulScore is the lowest score at which a field is shown without being asked for.
	usefulScore = 5
)

// Field is a possible column of some rows.
type Field struct {
	Path keypath.Path
	// IsUseful is false for noise, such as an address in an API or a field that is always empty.
	IsUseful bool

	score, place int
	values       []string
}

// RankFields returns the fields of the first rows, the most informative first. It
// goes by their names and values alone. textOf returns a scalar as it is shown.
func RankFields(all []jsonx.Value, textOf func(jsonx.Value) string) []Field {
	sample := all[:min(len(all), sampleSize)]
	var fields []Field
	seen := map[string]bool{}
	for _, row := range sample {
		fields = appendFields(fields, nil, row, seen)
	}
	for i := range fields {
		f := &fields[i]
		for _, row := range sample {
			f.values = append(f.values, joined(f.Path.In(row), textOf))
		}
		f.place, f.score = i, pathScore(f.Path)+valueScore(f.values)
	}
	byScore := func(a, b Field) int { return b.score - a.score }
	slices.SortStableFunc(fields, byScore)
	for i := range fields {
		fields[i].score -= repetitionPenalty(fields[i], fields[:i])
	}
	slices.SortStableFunc(fields, byScore)
	for i := range fields {
		fields[i].IsUseful = fields[i].score >= usefulScore
	}
	return fields
}

// CompareForReading orders fields as the rows have them, but with what identifies a row first.
func CompareForReading(a, b Field) int {
	group := func(f Field) int {
		if pathScore(f.Path) >= identityScore {
			return 0
		}
		return 1
	}
	return cmp.Or(group(a)-group(b), a.place-b.place)
}

func appendFields(fields []Field, at keypath.Path, v jsonx.Value, seen map[string]bool) []Field {
	for key, member := range v.Members() {
		path := at.Child(key)
		switch {
		case len(fields) >= maxCandidates:
			return fields
		case member.Kind() == jsonx.Object && len(path) < deepestField:
			fields = appendFields(fields, path, member, seen)
			continue
		case strings.HasPrefix(string(member), "[{"):
			path = path.Child(nameKeyIn(member))
		}
		name := path.String()
		fillsCell := member.Kind() != jsonx.Object && member.Kind() != jsonx.Null && member != "[]"
		if fillsCell && !seen[name] && path.Last() != "" {
			seen[name] = true
			fields = append(fields, Field{Path: path})
		}
	}
	return fields
}

// nameKeyIn returns the key that names the objects of a list, or "".
func nameKeyIn(list jsonx.Value) (best string) {
	for first := range list.Items() {
		for key, member := range first.Members() {
			if member.Kind() == jsonx.String && keyScore(key) > max(keyScore(best), identityScore-1) {
				best = key
			}
		}
		break
	}
	return best
}

func joined(v jsonx.Value, textOf func(jsonx.Value) string) string {
	if v.Kind() == jsonx.Null {
		return ""
	}
	if v.Kind() != jsonx.Array {
		return textOf(v)
	}
	var parts []string
	for item := range v.Items() {
		parts = append(parts, joined(item, textOf))
	}
	return strings.Join(parts, ", ")
}

// isAmong reports whether name is one of words, each of which has a space on both sides.
func isAmong(words, name string) bool { return strings.Contains(words, " "+name+" ") }

// keyScore rates a key by what APIs commonly mean by it.
func keyScore(key string) int {
	name := names.Kebab(key)
	last := name[strings.LastIndexByte(name, '-')+1:]
	switch identity := keypath.IdentityScore(key); {
	case identity > 0:
		return identity
	case isAmong(" status state phase conclusion ", name):
		return 70
	case isAmong(" message summary action event path target ", name):
		return 55
	case isAmong(" ip ipv4 address host version size amount price ", name), last == "status" || last == "state":
		return 48
	case isTimeKey(name) && (strings.HasPrefix(name, "creat") || strings.HasPrefix(name, "updat") || name == last):
		return 46
	case isTimeKey(name):
		return 36
	case isAmong(" type kind region zone location visibility language role priority severity description ", name), last == "name":
		return 40
	case isAmong(" url href uri link hash token etag ", last), name == "node-id" || strings.HasPrefix(key, "_"):
		return -20
	case last == "id":
		return 15
	}
	return 25
}

func isTimeKey(name string) bool {
	return isAmong(" at on time date timestamp created updated modified ", name[strings.LastIndexByte(name, '-')+1:])
}

// ownPart returns p without the keys that only group a row's own fields.
func ownPart(p keypath.Path) keypath.Path {
	for len(p) > 1 && isAmong(" metadata attributes status spec commit properties ", strings.ToLower(p[0].Key)) {
		p = p[1:]
	}
	return p
}

// pathScore rates a path. In a nested object only a name scores well: "owner.login" does, and "owner.id" does not.
func pathScore(p keypath.Path) int {
	p = ownPart(p)
	key := strings.ToLower(p.Last())
	score, depth := keyScore(p.Last()), len(p)-1
	switch {
	case depth == 0:
		return score
	case score >= 100:
		return 62 - 15*depth
	case key == "ip" || key == "address":
		return score - depth
	}
	return min(score, 40) - 15*depth
}

// valueScore prefers short values that are there, and that differ from row to row.
func valueScore(values []string) (score int) {
	filled, length, links := 0, 0, 0
	for _, v := range values {
		length += len(v)
		if v != "" {
			filled++
		}
		if strings.Contains(v, "://") {
			links++
		}
	}
	if filled == 0 {
		return -200
	}
	score -= 30 * (len(values) - filled) / len(values)
	score -= min(40, max(0, length/filled-40)/3)
	if 2*links > filled {
		score -= 25
	}
	isConstant := !slices.ContainsFunc(values, func(v string) bool { return v != values[0] })
	if isConstant && len(values) > 2 {
		score -= 18
	}
	if isConstant && isAmong(" false 0 ", values[0]) {
		score -= 10
	}
	return score
}

// repetitionPenalty is the score that f loses for saying much the same as a field that ranks above it.
func repetitionPenalty(f Field, above []Field) (loss int) {
	const compared = 20
	own := f.Path.Last()
	for _, other := range above[:min(len(above), compared)] {
		theirs := other.Path.Last()
		switch {
		case len(f.values[0]) > 3 && slices.Equal(f.values, other.values):
			return 90
		case len(f.Path)+len(other.Path) == 2 && isPartOf(other.values, f.values):
			loss = max(loss, 55)
		case isTimeKey(names.Kebab(own)) && isTimeKey(names.Kebab(theirs)):
			loss = max(loss, 22)
		case len(f.Path) > 1 && len(other.Path) > 1 && f.Path[0] == other.Path[0] && pathScore(f.Path) < 50:
			loss = max(loss, 12)
		case own == "id" && theirs == "number" && len(f.Path)+len(other.Path) == 2: // People use the number.
			loss = max(loss, 50)
		}
	}
	return loss
}

// isPartOf reports whether, row by row, whole ends in a slash and then the part, as "owner/repo" ends in "repo".
func isPartOf(parts, whole []string) bool {
	return slices.EqualFunc(parts, whole, func(part, whole string) bool { return strings.HasSuffix(whole, "/"+part) })
}
