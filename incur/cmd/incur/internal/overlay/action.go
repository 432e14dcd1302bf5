package overlay

import (
	"slices"

	"github.com/theory/jsonpath/spec"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// action has at most one of removes, update and source. With none, it only checks that its target matches.
type action struct {
	target  *query
	removes bool
	update  *node
	// source selects what a copy takes as its update.
	source *query
}

func (a action) apply(root *node) (*node, *Error) {
	places, err := a.target.locate(root)
	if err != nil {
		return nil, err
	}
	targets := selectionOf(places)
	if a.removes && targets.isChosen {
		return nil, fault("Give a target inside it.", "it would remove the whole document")
	}
	if a.source != nil {
		if a.update, err = a.source.findOne(root); err != nil {
			return nil, err
		}
	}
	return a.rewrite(root, targets, nil)
}

// rewrite returns n with the action done to targets. Inner targets come first,
// so that the places of all of them still hold.
func (a action) rewrite(n *node, targets *selection, at spec.NormalizedPath) (*node, *Error) {
	if len(targets.inside) > 0 {
		var members []member
		for i, m := range n.members {
			step := n.stepTo(i)
			inner := targets.inside[step]
			if inner != nil && inner.isChosen && a.removes {
				continue
			}
			if inner != nil {
				var err *Error
				if m.value, err = a.rewrite(m.value, inner, append(at, step)); err != nil {
					return nil, err
				}
			}
			members = append(members, m)
		}
		n = container(n.kind, members)
	}
	switch {
	case !targets.isChosen || a.update == nil:
		return n, nil
	case n.kind == jsonx.Array && a.update.kind != jsonx.Array && a.update.kind != jsonx.Null:
		return container(n.kind, slices.Concat(n.members, []member{{value: a.update}})), nil
	}
	return merge(n, a.update, at)
}

// merge follows the rules of Overlay 1.1, which spell out what 1.0 leaves open.
func merge(old, update *node, at spec.NormalizedPath) (*node, *Error) {
	switch {
	case old.kind == jsonx.Null, old.isScalar() && update.isScalar():
		return update, nil
	case old.kind != update.kind:
		return nil, fault("Remove it with 'remove: true'. A later action can give its parent the new value.",
			"%s is of the type %s, and cannot be updated with the %s %s", at, old.kind, update.kind, excerpt.Of(string(update.value())))
	case old.kind == jsonx.Array:
		return container(old.kind, slices.Concat(old.members, update.members)), nil
	}
	if ref := referenceIn(old.plain); ref != "" && referenceIn(update.plain) == "" && !isInSchema(at) {
		return nil, fault(referenceHint(ref), "%s is a $ref, and an update beside it would have no effect", at)
	}
	members := slices.Clone(old.members)
	for _, change := range update.members {
		isNew := true
		for i, m := range old.members { // a document may repeat a key
			if m.key != change.key {
				continue
			}
			merged, err := merge(m.value, change.value, append(at, spec.Name(m.key)))
			if err != nil {
				return nil, err
			}
			members[i].value, isNew = merged, false
		}
		if isNew {
			members = append(members, change)
		}
	}
	return container(old.kind, members), nil
}

// isInSchema reports whether at is a schema or part of one. Only there do the keys beside a $ref count.
func isInSchema(at spec.NormalizedPath) bool {
	for i, step := range at {
		holdsSchemas := step == spec.Name("schemas") || step == spec.Name("definitions")
		if step == spec.Name("schema") || holdsSchemas && i < len(at)-1 {
			return true
		}
	}
	return false
}
