package rows

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/names"
)

const (
	briefFields = 5
	// maxTieBreakers bounds the fields that are taken only to tell rows apart.
	maxTieBreakers = 4
)

// Brief returns the few most informative fields of the rows. Where those give
// several rows one name or number, it adds the fields that tell them apart.
func Brief(all []jsonx.Value) []keypath.Path {
	fields := RankFields(all, jsonx.Value.Text)
	n := min(briefFields, len(fields))
	for n > 1 && !fields[n-1].IsUseful {
		n--
	}
	chosen := slices.Clone(fields[:n])
	handle := slices.DeleteFunc(slices.Clone(chosen), func(f Field) bool { return !isHandle(f) })
	if len(handle) == 0 {
		handle = slices.Clone(chosen)
	}
	for range maxTieBreakers {
		f, found := tieBreaker(alike(all, handle), fields)
		if !found {
			break
		}
		handle = append(handle, f)
		if !slices.ContainsFunc(chosen, func(c Field) bool { return c.place == f.place }) {
			chosen = append(chosen, f)
		}
	}
	slices.SortStableFunc(chosen, CompareForReading)
	var paths []keypath.Path
	for _, f := range chosen {
		paths = append(paths, f.Path)
	}
	return paths
}

// isHandle reports a field by which a later command could name the row. A title is only prose.
func isHandle(f Field) bool {
	return pathScore(f.Path) >= identityScore && !isAmong(" title subject ", names.Kebab(f.Path.Last()))
}

// isScope reports a field that names the place within which a row's name or number is unique.
func isScope(f Field) bool {
	const scopes = " repository repo namespace project workspace org organization account cluster region zone bucket database "
	first, _, _ := strings.Cut(names.Kebab(ownPart(f.Path)[0].Key), "-")
	isName := keypath.IdentityScore(f.Path.Last()) > 0
	return isAmong(scopes, first) && (len(ownPart(f.Path)) == 1 || isName)
}

// alike returns a sample of the pairs of rows that have the same values in fields.
func alike(all []jsonx.Value, fields []Field) (pairs [][2]jsonx.Value) {
	latest := map[string]jsonx.Value{}
	var key []byte
	for _, row := range all {
		key = key[:0]
		for _, f := range fields {
			key = append(append(key, f.Path.In(row)...), ',')
		}
		if other, found := latest[string(key)]; found && other != row {
			pairs = append(pairs, [2]jsonx.Value{other, row})
		}
		if len(pairs) == sampleSize {
			break
		}
		latest[string(key)] = row
	}
	return pairs
}

// tieBreaker returns the field that differs in most pairs: a scope if one does, else a handle, else any.
func tieBreaker(pairs [][2]jsonx.Value, fields []Field) (best Field, found bool) {
	for _, isWanted := range []func(Field) bool{isScope, isHandle, func(Field) bool { return true }} {
		most := 0
		for _, f := range fields {
			if !isWanted(f) {
				continue
			}
			if n := countDifferences(pairs, f.Path); n > most {
				best, most = f, n
			}
		}
		if most > 0 {
			return best, true
		}
	}
	return Field{}, false
}

func countDifferences(pairs [][2]jsonx.Value, p keypath.Path) (n int) {
	for _, pair := range pairs {
		if p.In(pair[0]) != p.In(pair[1]) {
			n++
		}
	}
	return n
}
