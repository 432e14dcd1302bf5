package incur

import (
	"encoding/json"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/redact"
)

// Redact has secret redacted from the rest of the call, as one from a variable
// is. Use it for a value that you load yourself, as from a file.
func (e Env) Redact(secret Secret) {
	if e.redact != nil {
		e.redact(secret.Reveal())
	}
}

// redactor takes a call's secrets out of text and errors.
type redactor struct{ redact.Secrets }

// redactSecretsOf adds the values that the secrets of models have in the call's variables.
func (c *console) redactSecretsOf(models []*input.Model) {
	for _, m := range models {
		c.redactor.Add(m.Secrets(c.env.Get)...)
	}
}

// redactError returns err itself unless it shows a secret.
func (r *redactor) redactError(err error) error {
	if err == nil || r.IsEmpty() {
		return err
	}
	leaks := r.Text(err.Error()) != err.Error()
	clean := func(texts ...*string) {
		for _, text := range texts {
			safe := r.Text(*text)
			leaks, *text = leaks || safe != *text, safe
		}
	}
	e := AsError(err)
	clean(&e.Message, &e.Hint, &e.parts.subject, &e.parts.closing)
	e.parts.fixes = slices.Clone(e.parts.fixes)
	for i := range e.parts.fixes {
		clean(&e.parts.fixes[i])
	}
	e.FieldErrors = slices.Clone(e.FieldErrors)
	for i := range e.FieldErrors {
		field := &e.FieldErrors[i]
		clean(&field.Path, &field.Message, &field.Expected, &field.Received)
	}
	details := make(map[string]any, len(e.Details))
	for key, detail := range e.Details {
		clean(&key)
		value, _ := jsonx.Marshal(detail) // a failure is reported when the error is written
		if safe := r.JSON(value); safe != value {
			leaks, detail = true, json.RawMessage(safe)
		}
		details[key] = detail
	}
	if !leaks {
		return err
	}
	e.Details, e.Cause = details, err
	return e
}
