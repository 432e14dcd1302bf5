package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

const (
	sampleSize    = 100
	maxCandidates = 500
	deepestField  = 3
	briefFields   = 5

	identityScore = 80
	// usefulScore is the least of a field that is worth showing unasked.
	usefulScore = 5
)

// Field is a possible column of some rows.
type Field struct {
	Path Path
	// IsUseful is false for noise, such as an address in an API or a field that is always empty.
	IsUseful bool

	score, place int
	values       []string
}

// Telling returns the fields of the first rows, the most telling first. It goes
// by their names and values alone. textOf returns a scalar as it is shown.
func Telling(all []jsonx.Value, textOf func(jsonx.Value) string) []Field {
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
		f.place, f.score = i, nameScore(f.Path)+valueScore(f.values)
	}
	byScore := func(a, b Field) int { return b.score - a.score }
	slices.SortStableFunc(fields, byScore)
	for i := range fields {
		fields[i].score -= repetition(fields[i], fields[:i])
	}
	slices.SortStableFunc(fields, byScore)
	for i := range fields {
		fields[i].IsUseful = fields[i].score >= usefulScore
	}
	return fields
}

// Brief returns a few telling fields of the rows.
func Brief(all []jsonx.Value) []Path {
	fields := Telling(all, jsonx.Value.Text)
	n := min(briefFields, len(fields))
	for n > 1 && !fields[n-1].IsUseful {
		n--
	}
	var paths []Path
	chosen := slices.Clone(fields[:n])
	slices.SortStableFunc(chosen, CompareForReading)
	for _, f := range chosen {
		paths = append(paths, f.Path)
	}
	return paths
}

// CompareForReading orders fields as the rows have them, but with what identifies a row first.
func CompareForReading(a, b Field) int {
	lead := func(f Field) int { return map[bool]int{true: 0, false: 1}[nameScore(f.Path) >= identityScore] }
	return cmp.Or(lead(a)-lead(b), a.place-b.place)
}

func appendFields(fields []Field, at Path, v jsonx.Value, seen map[string]bool) []Field {
	for key, member := range v.Members() {
		path := append(slices.Clip(at), key)
		switch {
		case len(fields) >= maxCandidates:
			return fields
		case member.Kind() == jsonx.Object && len(path) < deepestField:
			fields = appendFields(fields, path, member, seen)
			continue
		case strings.HasPrefix(string(member), "[{"):
			path = append(path, nameKeyIn(member))
		}
		if name := path.String(); !seen[name] && member.Kind() != jsonx.Object && member.Kind() != jsonx.Null && member != "[]" && path[len(path)-1] != "" {
			seen[name], fields = true, append(fields, Field{Path: path})
		}
	}
	return fields
}

// nameKeyIn returns the key that names the objects of a list, or "".
func nameKeyIn(list jsonx.Value) (best string) {
	for first := range list.Items() {
		for key, member := range first.Members() {
			if member.Kind() == jsonx.String && usualScore(key) > max(usualScore(best), identityScore-1) {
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

func isAmong(names, name string) bool { return strings.Contains(names, " "+name+" ") }

// usualScore rates a key by what APIs commonly mean by it.
func usualScore(key string) int {
	name := names.Kebab(key)
	last := name[strings.LastIndexByte(name, '-')+1:]
	switch {
	case isAmong(" name title login username hostname subject filename ", name):
		return 100
	case isAmong(" number full-name display-name tag-name slug key ref ", name):
		return 90
	case isAmong(" id uuid sha email ", name):
		return identityScore
	case isAmong(" status state phase conclusion ", name):
		return 70
	case isAmong(" message summary action event path target ", name):
		return 55
	case isAmong(" ip ipv4 address host version size amount price ", name), last == "status" || last == "state":
		return 48
	case isTimeKey(name):
		return map[bool]int{true: 46, false: 36}[strings.HasPrefix(name, "creat") || strings.HasPrefix(name, "updat") || name == last]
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

// nameScore rates a path. Of a nested object only its name counts for much: "owner.login", not "owner.id".
func nameScore(p Path) int {
	for len(p) > 1 && isAmong(" metadata attributes status spec commit properties ", strings.ToLower(p[0])) {
		p = p[1:] // these only group a row's own fields
	}
	key := strings.ToLower(p[len(p)-1])
	score, depth := usualScore(p[len(p)-1]), len(p)-1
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
		if length += len(v); v != "" {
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

// repetition is what f loses for saying much the same as a field that ranks above it.
func repetition(f Field, above []Field) (loss int) {
	const compared = 20
	own := f.Path[len(f.Path)-1]
	for _, other := range above[:min(len(above), compared)] {
		theirs := other.Path[len(other.Path)-1]
		switch {
		case len(f.values[0]) > 3 && slices.Equal(f.values, other.values):
			return 90
		case len(f.Path)+len(other.Path) == 2 && isPartOf(other.values, f.values):
			loss = max(loss, 55)
		case isTimeKey(names.Kebab(own)) && isTimeKey(names.Kebab(theirs)):
			loss = max(loss, 22)
		case len(f.Path) > 1 && len(other.Path) > 1 && f.Path[0] == other.Path[0] && nameScore(f.Path) < 50:
			loss = max(loss, 12)
		case own == "id" && theirs == "number" && len(f.Path)+len(other.Path) == 2: // people go by the number
			loss = max(loss, 50)
		}
	}
	return loss
}

// isPartOf reports whether each of whole ends in a slash and the value of parts beside it, as a full name does.
func isPartOf(parts, whole []string) bool {
	return slices.EqualFunc(parts, whole, func(part, whole string) bool { return strings.HasSuffix(whole, "/"+part) })
}
