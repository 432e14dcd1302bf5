package incur

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

// keepSecret has the values redacted from here on, also in the forms that
// quoting and escaping give them.
func (inv *invocation) keepSecret(values ...string) {
	if len(values) == 0 {
		return
	}
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for _, value := range values {
		inv.secrets = append(inv.secrets, value, strings.TrimSpace(value), term.Safe(value),
			url.QueryEscape(value), url.PathEscape(value), url.User(value).String())
		htmlSafe, _ := json.Marshal(value) // a string always encodes
		for _, quoted := range []string{strconv.Quote(value), string(jsonx.Quote(value)), string(htmlSafe)} {
			inv.secrets = append(inv.secrets, quoted[1:len(quoted)-1])
		}
	}
	// The longest first, in case one secret begins another.
	slices.SortFunc(inv.secrets, func(a, b string) int { return len(b) - len(a) })
	pairs := []string{redacted, redacted} // redacting twice changes nothing
	for _, secret := range inv.secrets {
		if secret != "" {
			pairs = append(pairs, secret, redacted)
		}
	}
	inv.redactor.Store(strings.NewReplacer(pairs...))
}

func (inv *invocation) redact(text string) string {
	if redactor := inv.redactor.Load(); redactor != nil {
		return redactor.Replace(text)
	}
	return text
}

// redactError returns err itself unless it shows a secret.
func (inv *invocation) redactError(err error) error {
	if err == nil || inv.redactor.Load() == nil {
		return err
	}
	leaks := inv.redact(err.Error()) != err.Error()
	clean := func(text *string) {
		safe := inv.redact(*text)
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
		if safe := redactJSON(value, inv.redact); safe != value {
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

type redactingWriter struct{ inv *invocation }

func (w redactingWriter) Write(p []byte) (int, error) {
	if _, err := w.inv.screen.Write([]byte(w.inv.redact(string(p)))); err != nil {
		return 0, err
	}
	return len(p), nil
}
