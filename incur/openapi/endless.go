package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

// patience is how long a command with one result waits for the end of an answer that may have none.
const patience = 2 * time.Second

// endlessSwitch returns the parameter that asks for an answer without an end, if the operation has one.
func (c *command) endlessSwitch() (spec.Param, bool) {
	for _, p := range c.op.Params {
		if c.entry.Method == http.MethodGet && spec.MayBeEndlessSwitch(p.In, p.Name) {
			if p.Schema = c.api.Schemas().Outline(p.Schema, 0); spec.IsEndlessSwitch(p.Name, p.Schema) {
				return p, true
			}
		}
	}
	return spec.Param{}, false
}

// asksForEndless reports whether that switch is on, with nothing to end the answer.
func (r *request) asksForEndless() bool {
	p, found := r.endlessSwitch()
	query := r.url.Query()
	for name := range query {
		if letters := names.Letters(name); strings.HasPrefix(letters, "timeout") || letters == "until" {
			return false
		}
	}
	return found && cmp.Or(query.Get(p.Name), string(p.Schema.Get("default"))) == "true"
}

// limitWait closes an answer that goes on because the call has asked for that.
// The function that it returns ends the wait, and reports whether it was too late.
func (r *request) limitWait(response *http.Response) (end func() (isEndless bool)) {
	if response.ContentLength >= 0 || !r.asksForEndless() {
		return func() bool { return false }
	}
	timer := time.AfterFunc(patience, func() { _ = response.Body.Close() })
	return func() bool { return !timer.Stop() }
}

// refuseEndless names the command that can give what the call has asked for.
func (r *request) refuseEndless() error {
	p, _ := r.endlessSwitch()
	a, _ := r.inputs.find(spec.InQuery, p.Name)
	a.key = cmp.Or(a.key, p.Name)
	e := &incur.Error{
		Code:    incur.CodeValidation,
		Message: fmt.Sprintf("while %s is true the answer has no end, and this command returns one result", a.key),
		Hint:    fmt.Sprintf("Set %s to false. The tool has no command that streams this; its author gets one by compiling its index again.", a.key),
	}
	if r.raw != nil {
		e.Hint = "Leave " + p.Name + " out, or give the service a time limit in the query."
		return e
	}
	name, found := r.layout.streamOf(r.entry)
	if !found {
		return e
	}
	words := strings.Fields(r.call.Command)
	words[len(words)-1] = name
	e.Hint = fmt.Sprintf("Use %s to get each item as it comes, or set %s to false.", strings.Join(words, " "), a.key)
	var input jsonx.Builder
	for _, v := range r.values {
		if v.key != a.key && v.place != inPager && v.place != inAccept && r.inputs.isGiven(v) {
			input.Set(v.key, v.json)
		}
	}
	if object := input.Object(); !object.IsEmpty() {
		words = slices.Concat(words, []string{"--input-json", string(object)})
	}
	r.call.Suggest("Get each item as it comes", words...)
	return e
}
