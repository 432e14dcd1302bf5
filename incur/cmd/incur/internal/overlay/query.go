package overlay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// query is a JSONPath, with the name that errors call it by.
type query struct {
	path *jsonpath.Path
	name string
}

// selection is a tree of the places that a query has matched.
type selection struct {
	isChosen bool
	inside   map[spec.NormalSelector]*selection
}

// locate returns the place of each match, once.
func (q *query) locate(root *node) ([]spec.NormalizedPath, *Error) {
	places := slices.Collect(q.path.SelectLocated(root.plain).Deduplicate().Paths())
	if len(places) == 0 {
		return nil, q.explainMiss(root)
	}
	return places, nil
}

func selectionOf(places []spec.NormalizedPath) *selection {
	all := &selection{}
	for _, place := range places {
		s := all
		for _, step := range place {
			if s.inside == nil {
				s.inside = map[spec.NormalSelector]*selection{}
			}
			if s.inside[step] == nil {
				s.inside[step] = &selection{}
			}
			s = s.inside[step]
		}
		s.isChosen = true
	}
	return all
}

func (q *query) findOne(root *node) (*node, *Error) {
	places, err := q.locate(root)
	if err != nil {
		return nil, err
	}
	if len(places) > 1 {
		return nil, fault("Narrow it to one.", "%s matches %d values", q.name, len(places))
	}
	found := root
	for _, step := range places[0] {
		parent := found
		for i, m := range parent.members {
			if parent.stepTo(i) == step {
				found = m.value
			}
		}
	}
	return found, nil
}

func (n *node) stepTo(i int) spec.NormalSelector {
	if n.kind == jsonx.Array {
		return spec.Index(i)
	}
	return spec.Name(n.members[i].key)
}

// explainMiss says where the matches of q end, and what may be the reason.
func (q *query) explainMiss(root *node) *Error {
	segments := q.path.Query().Segments()
	values := []any{root.plain}
	var reached int
	for ; reached < len(segments)-1; reached++ {
		next := selectFrom(values, segments[reached], root)
		if len(next) == 0 {
			break
		}
		values = next
	}
	last := segments[reached]
	hint := nearestKey(values, last)
	if ref := q.fileOnTheWay(root); ref != "" {
		hint = strings.TrimSpace(hint + " " + referenceHint(ref))
	} else if refs := referencesMet(values, last, root); len(refs) > 0 && !last.IsDescendant() {
		hint = strings.TrimSpace(hint + " " + referenceHint(refs[0]))
	}
	hint = cmp.Or(hint, "Correct it, or delete the action if the document no longer needs it.")
	return fault(hint, "%s matches nothing: %s has no %s", q.name, excerpt.Of(spec.Query(true, segments[:reached]...).String()), excerpt.Of(last.String()))
}

func selectFrom(values []any, segment *spec.Segment, root *node) []any {
	var selected []any
	for _, v := range values {
		selected = append(selected, segment.Select(v, root.plain)...)
	}
	return selected
}

func nearestKey(values []any, segment *spec.Segment) string {
	name, isName := segment.Selectors()[0].(spec.Name)
	if !isName {
		return ""
	}
	keys := map[string]any{}
	for _, v := range values {
		fields, _ := v.(map[string]any)
		maps.Copy(keys, fields)
	}
	return suggest.Hint(string(name), slices.Sorted(maps.Keys(keys)))
}

// fileOnTheWay returns a reference to another file, behind which q might have matched more.
func (q *query) fileOnTheWay(root *node) string {
	if strings.Contains(q.path.String(), "$ref") { // it is about the references themselves
		return ""
	}
	values := []any{root.plain}
	for _, segment := range q.path.Query().Segments() {
		refs := referencesMet(values, segment, root)
		if i := slices.IndexFunc(refs, leavesFile); i >= 0 {
			return excerpt.Of(refs[i])
		}
		values = selectFrom(values, segment, root)
	}
	return ""
}

// referencesMet returns, sorted, the references that segment would have to look behind when it selects from values.
func referencesMet(values []any, segment *spec.Segment, root *node) []string {
	_, isFilter := segment.Selectors()[0].(*spec.FilterSelector)
	if segment.IsDescendant() {
		values = slices.Concat(values, selectFrom(values, spec.Descendant(spec.Wildcard()), root))
	} else if isFilter {
		values = slices.Concat(values, selectFrom(values, spec.Child(spec.Wildcard()), root))
	}
	var refs []string
	for _, v := range values {
		if ref := referenceIn(v); ref != "" {
			refs = append(refs, ref)
		}
	}
	slices.Sort(refs)
	return refs
}

func referenceIn(plain any) string {
	fields, _ := plain.(map[string]any)
	ref, _ := fields["$ref"].(string)
	return ref
}

func leavesFile(ref string) bool { return !strings.HasPrefix(ref, "#") }

func referenceHint(ref string) string {
	if leavesFile(ref) {
		return "An overlay cannot reach behind a $ref to another file, such as " + excerpt.Of(ref) + ". Change that file, or bundle the document into one."
	}
	return "A target does not follow a $ref, such as " + excerpt.Of(ref) + ". Aim at the place that it leads to."
}
