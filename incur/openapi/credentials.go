package openapi

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/redact"
	"github.com/incurgo/incur-go/internal/transport/rawquery"
	"github.com/incurgo/incur-go/internal/transport/renewal"
)

// The credentials' names, which follow the prefix in their variables.
const (
	tokenName    = "TOKEN"
	usernameName = "USERNAME"
	passwordName = "PASSWORD"
	keyName      = "KEY"
)

const authorization = "Authorization"

// credential is a value for a header, the query or a cookie.
type credential struct{ place, key, value string }

// namesOf returns the credentials that can serve a scheme, each with its help.
func (m *mount) namesOf(s spec.Scheme) map[string]string {
	const token = "The bearer token."
	switch s.Kind {
	case spec.Bearer:
		return map[string]string{tokenName: token}
	case spec.Basic:
		return map[string]string{usernameName: "The user name.", passwordName: "The password."}
	}
	names := map[string]string{m.keyNameOf(s): "The key for " + s.Key + " in the " + s.In + "."}
	if isAuthorization(s) { // which is how Swagger 2 says "bearer"
		names[tokenName] = token
	}
	return names
}

func isAuthorization(s spec.Scheme) bool {
	return s.In == spec.InHeader && strings.EqualFold(s.Key, authorization)
}

// keyNameOf returns KEY, with the scheme's name after it if the API has several keys.
func (m *mount) keyNameOf(s spec.Scheme) string {
	if slices.ContainsFunc(m.api.Schemes, func(other spec.Scheme) bool { return other.Kind == spec.APIKey && other.Name != s.Name }) {
		return keyName + "_" + names.Variable(s.Name)
	}
	return keyName
}

func (m *mount) checkCredentials() error {
	if len(m.opts.Credentials) == 0 {
		return nil
	}
	known := map[string]string{}
	for _, s := range m.api.Schemes {
		maps.Copy(known, m.namesOf(s))
	}
	for name, get := range m.opts.Credentials {
		if known[name] == "" || get == nil {
			return optionsError("Credentials has %q, but needs a function for one of: %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return nil
}

// schemes returns those of the names that the API can send.
func (m *mount) schemes(names []string) []spec.Scheme {
	return slices.DeleteFunc(slices.Clone(m.api.Schemes), func(s spec.Scheme) bool { return !slices.Contains(names, s.Name) })
}

// carriesCredential reports a parameter that repeats a scheme, and so must be no argument.
func (c *command) carriesCredential(p spec.Param) bool {
	return slices.ContainsFunc(c.schemes(slices.Concat(c.op.Security...)), func(s spec.Scheme) bool { return s.IsRepeatedBy(p) })
}

// secretVariables returns the variables that the command may read, each with its help.
func (c *command) secretVariables() map[string]string {
	if c.opts.Credentials != nil {
		return nil
	}
	variables := map[string]string{}
	for _, s := range c.schemes(slices.Concat(c.op.Security...)) {
		for name, help := range c.namesOf(s) {
			variables[c.prefix+"_"+name] = help
		}
	}
	return variables
}

// credentialsFor returns the first whole set that the operation takes and the caller has.
// Without one it returns the most that the caller has of a set, and the service decides:
// the rest may be the client's to give, as a certificate is.
func (c *command) credentialsFor(call *incur.Call) ([]credential, error) {
	w := &wallet{mount: c.mount, call: call, known: map[string]string{}}
	var best []credential
	for _, together := range c.op.Security {
		var set []credential
		for _, s := range c.schemes(together) {
			if found := w.credentialFor(s); found.value != "" {
				set = append(set, found)
			}
		}
		switch {
		case w.err != nil && call.DryRun:
			incur.Warn(call, "The real call would fail for its credentials: "+w.err.Error())
			return nil, nil
		case w.err != nil || len(set) == len(together):
			return set, w.err
		case len(set) > len(best):
			best = set
		}
	}
	return best, nil
}

func (r *request) askForCredentials() ([]credential, error) {
	return r.credentialsFor(r.call.WithContext(renewal.With(r.call.Context(), r.renewal)))
}

// renewCredentials replaces a token that the service has refused, if its source has another.
func (r *request) renewCredentials() (isNew bool, err error) {
	if r.renewal.Token == "" {
		return false, nil
	}
	r.renewal.Refused = true
	fresh, err := r.askForCredentials()
	if err != nil || len(fresh) != len(r.credentials) || slices.Equal(fresh, r.credentials) {
		return false, err
	}
	copy(r.credentials, fresh)
	return true, nil
}

// wallet gets one call's credentials, each at most once.
type wallet struct {
	*mount
	call  *incur.Call
	known map[string]string
	err   error
}

// credentialFor has no value if the caller has none for s.
func (w *wallet) credentialFor(s spec.Scheme) credential {
	switch {
	case s.Kind == spec.APIKey && w.get(w.keyNameOf(s)) != "":
		return credential{s.In, s.Key, w.get(w.keyNameOf(s))}
	case (s.Kind == spec.Bearer || isAuthorization(s)) && w.get(tokenName) != "":
		return credential{spec.InHeader, authorization, cmp.Or(s.Word, "Bearer") + " " + w.get(tokenName)}
	case s.Kind != spec.Basic || w.get(usernameName)+w.get(passwordName) == "":
		return credential{}
	case w.call.DryRun:
		return credential{spec.InHeader, authorization, "Basic " + redact.Mark}
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(w.get(usernameName) + ":" + w.get(passwordName)))
	w.call.Env.Redact(incur.NewSecret(encoded))
	return credential{spec.InHeader, authorization, "Basic " + encoded}
}

// get returns a credential or "". A dry run gets a stand-in for one that is there.
func (w *wallet) get(name string) string {
	if value, found := w.known[name]; found || w.err != nil {
		return value
	}
	var secret incur.Secret
	switch get := w.opts.Credentials[name]; {
	case w.opts.Credentials == nil:
		secret = incur.NewSecret(w.call.Env.Get(w.prefix + "_" + name))
	case get != nil:
		secret, w.err = get(w.call)
	}
	value := strings.Trim(secret.Reveal(), "\r\n")
	if name != usernameName {
		w.call.Env.Redact(secret)
	}
	if value != "" && w.call.DryRun {
		value = redact.Mark
	}
	w.known[name] = value
	return value
}

// withCredentials returns copies of the request's address and headers that hold them.
func (r *request) withCredentials() (*url.URL, http.Header) {
	u, header := *r.url, r.header.Clone()
	for _, c := range r.credentials {
		switch c.place {
		case spec.InQuery:
			value := c.value
			if !r.call.DryRun {
				value = escape(value)
			}
			u.RawQuery = rawquery.With(u.RawQuery, c.key, value)
		case spec.InCookie:
			addCookie(header, c.key+"="+c.value)
		default:
			header.Set(c.key, c.value)
		}
	}
	return &u, header
}
