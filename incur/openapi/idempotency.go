package openapi

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/again"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/text/names"
)

// keyHeader returns the header by which the service knows a write that it has seen before, if the operation has one.
func (c *command) keyHeader() (spec.Param, bool) {
	i := slices.IndexFunc(c.op.Params, func(p spec.Param) bool {
		return p.In == spec.InHeader && strings.TrimPrefix(names.Letters(p.Name), "x") == "idempotencykey"
	})
	if i < 0 || c.effect() == incur.ReadOnly { // Under one key, each page of a search would be the first.
		return spec.Param{}, false
	}
	return c.op.Params[i], true
}

// keyArgument returns the JSON name of the argument that sets that header.
func (c *command) keyArgument() string {
	p, _ := c.keyHeader()
	a, _ := c.inputs.find(spec.InHeader, p.Name)
	return a.key
}

// onePerRowKey keeps the rows of --each from sharing a key. The service would take all but the first for repeats.
var onePerRowKey incur.Key[input.OnePerRow]

// offerToMakeKey lets a caller leave that header out, if it can take a key of our making.
func (c *command) offerToMakeKey() {
	p, _ := c.keyHeader()
	for i, a := range c.inputs.list {
		if a.place == spec.InHeader && a.name == p.Name && takesUUID(a.schema) {
			a.required, a.supplied, c.makesKey = false, "", true
			a.schema = withNote(a.schema.Without("default"), "One is made for each call unless you give it.")
			c.inputs.list[i] = a
		}
	}
}

func takesUUID(schema jsonx.Value) bool {
	const sample = "0f8fad5b-d9cb-469f-a165-70867728950e"
	shortest, _ := strconv.Atoi(string(schema.Get("minLength")))
	longest, err := strconv.Atoi(string(schema.Get("maxLength")))
	fitsLength := shortest <= len(sample) && (err != nil || longest >= len(sample))
	fitsPattern, _ := regexp.MatchString(schema.Get("pattern").Text(), sample)
	isText := schema.Get("type") == "" || strings.Contains(string(schema.Get("type")), `"string"`)
	return isText && fitsLength && fitsPattern && schema.Get("enum") == ""
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])                      // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // These are the marks of version 4.
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// callKey is what the attempts of one call know of its key.
type callKey struct {
	// made is empty if the caller has given the key.
	made   string
	isSent bool
	// isInDoubt is set once an attempt may have taken effect.
	isInDoubt bool
}

var keyOfCall = incur.Once(func(*incur.Call) (*callKey, error) { return &callKey{}, nil })

// addKey sets the call's key, unless the caller has given one.
func (r *request) addKey() error {
	p, found := r.keyHeader()
	if !found {
		return nil
	}
	if seam.Core.IsRow(r.call) && r.asSent(nil).Get(p.Name) != "" {
		return &incur.Error{
			Code: incur.CodeValidation, Message: "--header would give every row the same " + p.Name + ", so the service would do only the first",
			Hint: "Give each row its own " + r.keyArgument() + ", or leave the key out.",
		}
	}
	key, _ := keyOfCall(r.call)
	if r.makesKey && r.asSent(r.header).Get(p.Name) == "" {
		key.made = cmp.Or(key.made, newUUID())
		r.header.Set(p.Name, key.made)
	}
	r.hasKey = r.asSent(r.header).Get(p.Name) != "" // An empty --header removes it.
	key.isSent = r.hasKey
	return nil
}

// isIdempotent also holds for a write that has a key.
func (r *request) isIdempotent() bool { return r.hasKey || r.command.isIdempotent() }

// retryUnderKey lets a write with a key run again. A key that was made ends with the call,
// so its caller must not take the failure as retryable, and is given the key instead.
func (c *command) retryUnderKey(call *incur.Call, next incur.Next) (any, error) {
	result, err := next(call)
	key, _ := keyOfCall(call)
	e := incur.AsError(err)
	if e == nil || !key.isSent || call.DryRun {
		return result, err
	}
	status, _ := e.Details["status"].(int)
	wasRefused := status/100 == 4 || e.Code == incur.CodeValidation || call.Repeatable()
	key.isInDoubt = key.isInDoubt || !wasRefused || strings.Contains(e.Hint, unknownOutcome)
	if e.Retryable {
		incur.NothingChanged(call) // The service does the work once, however often it is asked.
	}
	if !key.isInDoubt || key.made == "" {
		return result, err
	}
	if e.Retryable {
		e.Cause = errors.Join(e.Cause, again.WithinCall{After: e.RetryAfter})
	}
	details := map[string]any{"idempotencyKey": key.made}
	maps.Copy(details, e.Details)
	e.Retryable, e.RetryAfter, e.Details = false, 0, details
	e.Hint = strings.TrimSpace(strings.ReplaceAll(e.Hint, unknownOutcome, "") + " " + c.adviceOn(call, key.made))
	return result, e
}

func (c *command) adviceOn(call *incur.Call, key string) string {
	how := "set " + c.keyArgument() + " to " + key
	switch {
	case seam.Core.IsRow(call):
		how += " in its row"
	case call.Transport == "cli" && call.Outer == nil:
		how = "add --" + names.Slug(c.keyArgument()) + " " + key
	}
	return "The request may have taken effect. To send it again without doing it twice, " + how + "."
}
