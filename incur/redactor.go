package incur

import (
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

// redactor takes a call's secrets out of text and errors. The zero value knows none.
type redactor struct {
	mu       sync.Mutex
	secrets  []string
	replacer atomic.Pointer[strings.Replacer] // made with the first secret
}

// redactSecretsOf adds the values that the secrets of models have in the call's variables.
func (c *console) redactSecretsOf(models []*input.Model) {
	for _, m := range models {
		c.redactor.add(m.Secrets(c.env.Get)...)
	}
}

// add has the values redacted from here on, also in the forms that
// quoting and escaping give them.
func (r *redactor) add(values ...string) {
	if len(values) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range values {
		r.secrets = append(r.secrets, value, strings.TrimSpace(value), term.Safe(value),
			url.QueryEscape(value), url.PathEscape(value), url.User(value).String())
		htmlSafe, _ := json.Marshal(value) // a string always encodes
		for _, quoted := range []string{strconv.Quote(value), string(jsonx.Quote(value)), string(htmlSafe)} {
			r.secrets = append(r.secrets, quoted[1:len(quoted)-1])
		}
	}
	// The longest first, in case one secret begins another.
	slices.SortFunc(r.secrets, func(a, b string) int { return len(b) - len(a) })
	pairs := []string{redacted, redacted} // redacting twice changes nothing
	for _, secret := range r.secrets {
		if secret != "" {
			pairs = append(pairs, secret, redacted)
		}
	}
	r.replacer.Store(strings.NewReplacer(pairs...))
}

func (r *redactor) text(text string) string {
	if replacer := r.replacer.Load(); replacer != nil {
		return replacer.Replace(text)
	}
	return text
}

// error returns err itself unless it shows a secret.
func (r *redactor) error(err error) error {
	if err == nil || r.replacer.Load() == nil {
		return err
	}
	leaks := r.text(err.Error()) != err.Error()
	clean := func(text *string) {
		safe := r.text(*text)
		leaks, *text = leaks || safe != *text, safe
	}
	e := AsError(err)
	e.FieldErrors, e.Details = slices.Clone(e.FieldErrors), maps.Clone(e.Details)
	clean(&e.Message)
	clean(&e.Hint)
	for i := range e.FieldErrors {
		clean(&e.FieldErrors[i].Message)
		clean(&e.FieldErrors[i].Expected)
		clean(&e.FieldErrors[i].Received)
	}
	for key, detail := range e.Details {
		value, _ := jsonx.Marshal(detail) // a failure is reported when the error is written
		if safe := redactJSON(value, r.text); safe != value {
			leaks, e.Details[key] = true, json.RawMessage(safe)
		}
	}
	if !leaks {
		return err
	}
	e.Cause = err
	return e
}

func redactJSON(v jsonx.Value, redact func(string) string) jsonx.Value {
	var all jsonx.Builder
	switch v.Kind() {
	case jsonx.Array:
		for item := range v.Items() {
			all.Add(redactJSON(item, redact))
		}
		return all.Array()
	case jsonx.Object:
		for key, member := range v.Members() {
			all.Set(redact(key), redactJSON(member, redact))
		}
		return all.Object()
	}
	if safe := redact(v.Text()); safe != v.Text() {
		return jsonx.Quote(safe)
	}
	return v
}

type redactingWriter struct {
	redactor *redactor
	out      io.Writer
}

func (w redactingWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.out, w.redactor.text(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
