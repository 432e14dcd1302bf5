package view

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// IsMetBy reports whether a result meets the view's conditions well enough to end a wait.
// doubts says what may have kept it from that. The error is a [Refusal].
func (s *Shaper) IsMetBy(data jsonx.Value) (isMet bool, doubts string, err error) {
	tested, err := s.Result(data, data)
	if err != nil {
		return false, "", err
	}
	if tested.Matched == nil { // Only a condition such as error=null can hold.
		isMet = data.Kind() == jsonx.Object && s.View.Selector(s.Schema).Matches(data)
		return isMet, "The result has no such field, and no list of rows.", nil
	}
	isMet = *tested.Matched > 0
	owner, schema, found := s.ownerWithFields(data, tested.List)
	if !found {
		return isMet, tested.Doubts, nil
	}
	// A finished step is no finished job.
	hasRows := tested.List.In(data).Len() > 0
	isMet = (isMet || !hasRows) && s.View.Selector(schema).Matches(owner)
	if hasRows {
		doubts = fmt.Sprintf("Both a row of %s and the object around it must match; to test only one, give its full path.", tested.List)
	}
	return isMet, Sentences(tested.Doubts, doubts), nil
}

// ownerWithFields returns the nearest object around a list that has the conditions' fields too, and is no mere envelope.
func (s *Shaper) ownerWithFields(data jsonx.Value, list keypath.Path) (owner, schema jsonx.Value, found bool) {
	for i := range slices.Backward(list) {
		owner = list[:i].In(data)
		schema, _ = list[:i].Check(s.Schema) // A path that is refused leads to no schema.
		if !isWrapped(list[:i+1]) && s.View.canTest(owner, schema) {
			return owner, schema, true
		}
	}
	return "", "", false
}
