package surface

import (
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// CompactFormat is [Format] with each long value that repeats written once, under the key "shared".
// It loses nothing, so a comparison cannot tell the two apart.
const CompactFormat = 2

const (
	// sharedMark begins a string that stands for a shared value. Any other string that begins with it has it twice.
	sharedMark = "@"
	// minShared is the length from which a name saves enough to be worth looking up.
	minShared = 48
)

// Compact returns a manifest of [Format] in [CompactFormat]. The caller supplies
// the hash that names shared values, so that not every tool links cryptography.
func Compact(manifest jsonx.Value, h hash.Hash) jsonx.Value {
	p := packer{hash: h, uses: map[jsonx.Value]int{}, shared: map[string]jsonx.Value{}}
	p.count(manifest)
	packed := p.pack(manifest)
	var shared jsonx.Builder
	for _, name := range slices.Sorted(maps.Keys(p.shared)) {
		shared.Set(name, p.shared[name])
	}
	return packed.With("manifestVersion", jsonx.Value(strconv.Itoa(CompactFormat))).With("shared", shared.Object())
}

type packer struct {
	hash   hash.Hash
	uses   map[jsonx.Value]int
	shared map[string]jsonx.Value
}

// count looks inside a value only once, since it will be written only once.
func (p packer) count(v jsonx.Value) {
	if len(v) < minShared {
		return
	}
	p.uses[v]++
	if p.uses[v] > 1 {
		return
	}
	for item := range v.Items() {
		p.count(item)
	}
	for _, member := range v.Members() {
		p.count(member)
	}
}

func (p packer) pack(v jsonx.Value) jsonx.Value {
	if p.uses[v] < 2 {
		return p.packInside(v)
	}
	// A name that comes from the content stays the same when other parts of the tool change.
	p.hash.Reset()
	p.hash.Write([]byte(v))
	name := base64.RawURLEncoding.EncodeToString(p.hash.Sum(nil)[:9])
	if p.shared[name] == "" {
		p.shared[name] = p.packInside(v)
	}
	return jsonx.Quote(sharedMark + name)
}

func (p packer) packInside(v jsonx.Value) jsonx.Value {
	if v.Kind() == jsonx.String && strings.HasPrefix(v.Text(), sharedMark) {
		return jsonx.Quote(sharedMark + v.Text())
	}
	return mapChildren(v, p.pack)
}

// mapChildren returns v with each of its items or members changed.
func mapChildren(v jsonx.Value, change func(jsonx.Value) jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	for item := range v.Items() {
		b.Add(change(item))
	}
	for key, member := range v.Members() {
		b.Set(key, change(member))
	}
	switch v.Kind() {
	case jsonx.Array:
		return b.Array()
	case jsonx.Object:
		return b.Object()
	}
	return v
}

// expand undoes [Compact].
func expand(compact jsonx.Value) (jsonx.Value, error) {
	e := expander{shared: compact.Get("shared").Children(), done: map[string]jsonx.Value{}}
	manifest := e.expand(compact.Without("shared").With("manifestVersion", jsonx.Value(strconv.Itoa(Format))))
	return manifest, e.err
}

type expander struct {
	shared, done map[string]jsonx.Value
	// depth and size stop a value that holds itself, and a small file that would fill the memory.
	depth, size int
	err         error
}

func (e *expander) expand(v jsonx.Value) jsonx.Value {
	e.depth++
	defer func() { e.depth-- }()
	if e.depth > 2*maxDepth { // A level can take two steps, one of them for its name.
		e.err = errTooDeep
	}
	if e.err != nil {
		return "null"
	}
	if v.Kind() != jsonx.String {
		return mapChildren(v, e.expand)
	}
	name, isMarked := strings.CutPrefix(v.Text(), sharedMark)
	switch {
	case !isMarked:
		return v
	case strings.HasPrefix(name, sharedMark):
		return jsonx.Quote(name)
	case e.shared[name] == "":
		e.err = fmt.Errorf("it lacks the shared value %.40q, so it is not a whole manifest", name)
		return "null"
	case e.done[name] == "":
		e.done[name] = e.expand(e.shared[name])
	}
	e.size += len(e.done[name])
	if e.size > maxBytes {
		e.err = errors.New("written out, it is over the limit of 512 MiB")
		return "null"
	}
	return e.done[name]
}
