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

// Brief returns the few most informative fields of the rows.
func Brief(all []jsonx.Value) []keypath.Path {
	fields := RankFields(all, jsonx.Value.Text)
	n := min(briefFields, len(fields))
	for n > 1 && !fields[n-1].IsUseful {
		n--
	}
	slices.SortStableFunc(fields[:n], CompareForReading)
	var paths []keypath.Path
	for _, f := range fields[:n] {
		paths = append(paths, f.Path)
	}
	return paths
}

// TieBreakers returns the further fields that tell apart rows to which the shown
// fields give one name or number, such as issues of several repositories.
func TieBreakers(all []jsonx.Value, shown []keypath.Path) (added []keypath.Path) {
	handle := slices.Clone(shown)
	if handles := slices.DeleteFunc(slices.Clone(shown), func(p keypath.Path) bool { return !isHandle(p) }); len(handles) > 0 {
		// A unique id does not make up for a repeated number, because commands take the number.
		handle = []keypath.Path{slices.MaxFunc(handles, func(a, b keypath.Path) int { return pathScore(a) - pathScore(b) })}
	}
	for range maxTieBreakers {
		path := tieBreaker(alike(all, handle))
		if path == nil {
			break
		}
		handle = append(handle, path)
		if !slices.ContainsFunc(shown, func(p keypath.Path) bool { return slices.Equal(p, path) }) {
			added = append(added, path)
		}
	}
	return added
}

// isHandle reports a field by which a later command could name the row. A title is only prose.
func isHandle(p keypath.Path) bool {
	return len(p) > 0 && pathScore(p) >= identityScore && !isAmong(" title subject ", names.Kebab(p.Last()))
}

// isScope reports a field that names the place within which a row's name or number is unique.
func isScope(p keypath.Path) bool {
	const scopes = " repository repo namespace project workspace org organization account cluster region zone bucket database "
	p = ownPart(p)
	first, _, _ := strings.Cut(names.Kebab(p[0].Key), "-")
	return isAmong(scopes, first) && (len(p) == 1 || keypath.IdentityScore(p.Last()) > 0)
}

// alike returns a sample of the rows that differ, but not at paths. They come in pairs.
func alike(all []jsonx.Value, paths []keypath.Path) (pairs []jsonx.Value) {
	latest := map[string]jsonx.Value{}
	var key []byte
	for _, row := range all {
		key = key[:0]
		for _, p := range paths {
			key = append(append(key, p.In(row)...), ',')
		}
		if other, found := latest[string(key)]; found && other != row {
			pairs = append(pairs, other, row)
		}
		if len(pairs) >= sampleSize {
			break
		}
		latest[string(key)] = row
	}
	return pairs
}

// tieBreaker returns the field that differs in most pairs: a scope if one does, else a handle, else any. It is nil if none does.
func tieBreaker(pairs []jsonx.Value) (best keypath.Path) {
	fields := RankFields(pairs, jsonx.Value.Text)
	for _, isWanted := range []func(keypath.Path) bool{isScope, isHandle, func(keypath.Path) bool { return true }} {
		most := 0
		for _, f := range fields {
			if n := f.differences(); n > most && isWanted(f.Path) {
				best, most = f.Path, n
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

// differences counts the pairs of rows in which f has two values.
func (f Field) differences() (n int) {
	for pair := range slices.Chunk(f.values, 2) {
		if pair[0] != pair[1] {
			n++
		}
	}
	return n
}
