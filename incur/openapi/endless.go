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

// mayBeEndless reports whether the call has asked for an answer that goes on, with nothing to end it.
func (r *request) mayBeEndless(response *http.Response) bool {
	query := r.url.Query()
	for name := range query {
		if letters := names.Letters(name); strings.HasPrefix(letters, "timeout") || letters == "until" {
			return false
		}
	}
	if r.raw != nil && r.entry.Method == http.MethodGet && r.raw.isStream(response) {
		return true
	}
	p, found := r.endlessSwitch()
	return found && cmp.Or(query.Get(p.Name), string(p.Schema.Get("default"))) == "true"
}

// isStream reports whether the query, the document or the answer says that a raw GET is a stream.
func (t *rawTarget) isStream(response *http.Response) bool {
	query, sentType := t.url.Query(), response.Header.Get("Content-Type")
	isOn := func(name string) bool {
		return query.Has(name) && slices.Contains([]string{"", "1", "true", "yes"}, strings.ToLower(query.Get(name)))
	}
	return isOn("watch") || isOn("follow") || t.described.Kind == spec.Stream ||
		spec.Essence(sentType) == spec.EventsType || strings.Contains(sentType, "stream=watch")
}

// limitWait closes an answer that goes on because the call has asked for that.
// The function that it returns ends the wait, and reports whether it was too late.
func (r *request) limitWait(response *http.Response) (end func() (isEndless bool)) {
	if response.ContentLength >= 0 || !r.mayBeEndless(response) {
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
	name, found := rawStreamName, true
	if r.raw == nil {
		name, found = r.layout.streamOf(r.entry)
	}
	if !found {
		return e
	}
	words := strings.Fields(r.call.Command)
	words[len(words)-1] = name
	e.Hint = fmt.Sprintf("Use %s to get each item as it comes, or set %s to false.", strings.Join(words, " "), a.key)
	if r.raw != nil {
		e.Message = "the answer is a stream that has not ended, and this command returns one result"
		e.Hint = fmt.Sprintf("Use %s to get each item as it comes.", strings.Join(words, " "))
	}
	var input jsonx.Builder
	for _, v := range r.values {
		isStreamsToo := v.key != a.key && v.place != inPager && (v.place != inAccept || r.raw != nil)
		if isStreamsToo && r.inputs.isGiven(v) {
			input.Set(v.key, v.json)
		}
	}
	if object := input.Object(); !object.IsEmpty() {
		words = slices.Concat(words, []string{"--input-json", string(object)})
	}
	r.call.Suggest("Get each item as it comes", words...)
	return e
}
