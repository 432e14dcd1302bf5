package account

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/transport/origin"
)

// addresses are the settings that decide where a secret is sent: a global flag's
// value under its name, and a variable's under $NAME. One that is not set is left out.
type addresses map[string]string

func (a addresses) String() string {
	var values []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		values = append(values, a[key])
	}
	return strings.Join(values, " and ")
}

// addressWords end the name of a flag that is taken for an address.
var addressWords = strings.Fields(`addr address addresses api cluster domain endpoint endpoints gateway host hostname hosts
	instance issuer origin port registry remote server servers site subdomain uri url urls`)

// isAddress guesses, for an app that has not named its addresses.
func isAddress(s incur.Setting) bool {
	value, words := jsonx.Value(s.Value), names.Words(s.Key)
	last := words[len(words)-1]
	switch {
	case s.Secret || s.Builtin || value.Kind() == jsonx.Bool || value.Kind() == jsonx.Number && last != "port":
		return false
	case slices.Contains(addressWords, last):
		return true
	}
	return s.Local && slices.ContainsFunc(textsOf(value), looksLikeAddress)
}

// looksLikeAddress reports a URL, an IP address or HOST:PORT. A bare name could as well be a file's.
func looksLikeAddress(text string) bool {
	if u, err := url.Parse(text); err == nil && u.Scheme != "" && (u.Host != "" || u.Scheme == "unix") {
		return true
	}
	u, err := url.Parse("//" + text)
	_, notIP := netip.ParseAddr(text)
	return notIP == nil || err == nil && u.Port() != ""
}

// textsOf returns a flag's one value, or the items of its list.
func textsOf(value jsonx.Value) (texts []string) {
	if value.Kind() != jsonx.Array && value != "null" {
		return []string{value.Text()}
	}
	for item := range value.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// addressIn returns a flag's value as it is stored and shown.
func addressIn(s incur.Setting) string {
	texts := textsOf(jsonx.Value(s.Value))
	for i, text := range texts {
		texts[i] = tidy(text)
	}
	return strings.Join(texts, ",")
}

// tidy drops the parts of an address that do not change where it leads, a password among them.
func tidy(address string) string {
	address = strings.TrimSpace(address)
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		u.User, u.Fragment = nil, ""
		address = u.String()
	}
	return strings.TrimRight(address, "/")
}

func isSameAddress(a, b string) bool {
	u, uErr := url.Parse(a)
	v, vErr := url.Parse(b)
	return a == b || uErr == nil && vErr == nil && u.Host != "" && origin.Same(u, v) && u.RequestURI() == v.RequestURI()
}

// addressesIn returns the addresses among global flags and the call's variables. It also takes
// each setting among known, even if that is now unset or no longer looks like an address.
func (w workspace) addressesIn(globals []incur.Setting, known addresses) (addresses, error) {
	found, named := addresses{}, w.options().Addresses
	for _, s := range globals {
		_, isKnown := known[s.Key]
		if !s.Secret && slices.Contains(named, s.Key) || named == nil && (isKnown || isAddress(s)) {
			found[s.Key] = addressIn(s)
		}
	}
	if named == nil {
		named = w.mountVariables()
	}
	for _, name := range named {
		switch _, isFlag := found[name]; {
		case isFlag:
		case name == strings.ToUpper(name):
			found["$"+name] = tidy(w.call.Env.Get(name))
		default:
			return nil, &incur.Error{Code: incur.CodeInternal, Message: fmt.Sprintf("account.Options.Addresses has %q, which is no global flag and no variable in capitals", name)}
		}
	}
	for key := range known {
		if _, isFound := found[key]; !isFound && w.options().Addresses == nil && strings.HasPrefix(key, "$") {
			found[key] = tidy(w.call.Env.Get(key[1:]))
		}
	}
	maps.DeleteFunc(found, func(key, value string) bool { return value == "" && known[key] == "" })
	return found, nil
}

// mountVariables returns each PREFIX_BASE_URL that is set, that no flag reads, and
// whose prefix begins the name of the app or of a secret. A mount reads these by itself.
func (w workspace) mountVariables() (variables []string) {
	globals := w.settings().Globals()
	for _, assignment := range w.call.Env.Environ() {
		name, value, _ := strings.Cut(assignment, "=")
		prefix, isBaseURL := strings.CutSuffix(name, "_BASE_URL")
		if !isBaseURL || value == "" || slices.ContainsFunc(globals, func(s incur.Setting) bool { return slices.Contains(s.Variables, name) }) {
			continue
		}
		isOfSecret := slices.ContainsFunc(globals, func(s incur.Setting) bool { return s.Secret && strings.HasPrefix(s.Key, prefix+"_") })
		if isOfSecret || strings.HasPrefix(name, names.Variable(w.env.App())+"_") {
			variables = append(variables, name)
		}
	}
	return variables
}

// admit refuses the call if the stored secret of that variable is for another address.
func (w *workspace) admit(variable string) error {
	if w.entry(w.name, variable).place() == "" {
		return nil
	}
	if w.entry(w.name, variable).Addresses == nil {
		if err := w.migrateOnUse(); err != nil {
			return err
		}
	}
	stored := w.entry(w.name, variable)
	if w.standsApart(variable, stored) {
		return w.checkResource(variable, stored.Resource)
	}
	return cmp.Or(w.checkAddresses("the stored "+variable, stored.Addresses), w.checkResource(variable, stored.Resource))
}

// standsApart reports the secret of a second service that has an address of its own. The app's addresses say nothing about it.
func (w workspace) standsApart(variable string, e entry) bool {
	login, _ := w.loginFor(variable)
	return login.Extra && login.Resource != "" && e.Resource != ""
}

// checkResource refuses a secret that was stored for another server than its single sign-on now names.
func (w workspace) checkResource(variable, stored string) error {
	login, _ := w.loginFor(variable)
	switch {
	case stored == "" || login.Resource == "" || isSameAddress(tidy(stored), tidy(login.Resource)):
		return nil
	case w.call.Remote:
		return w.wrongAddress("", incur.Setting{Key: "resource"}, "", "")
	}
	return &incur.Error{
		Code: CodeWrongAddress, Message: fmt.Sprintf("the stored %s was not sent: it is for %s, and the tool now names %s", variable, stored, login.Resource),
		Hint:    "Log in to the new address with " + w.loginLineFor(variable) + "; under another --profile that keeps both logins.",
		Details: map[string]any{"setting": "resource", "stored": stored, "current": login.Resource},
	}
}

// checkAddresses compares the call's addresses with those that what is for.
func (w workspace) checkAddresses(what string, stored addresses) error {
	globals := w.settings().Globals()
	current, err := w.addressesIn(globals, stored)
	for _, key := range slices.Sorted(maps.Keys(current)) {
		setting := incur.Setting{Key: key, Source: incur.FromEnv}
		if i := slices.IndexFunc(globals, func(s incur.Setting) bool { return s.Key == key }); i >= 0 {
			setting = globals[i]
		}
		before, wasKnown := stored[key]
		isNewDefault := !wasKnown && setting.Source == incur.NotGiven // The tool has gained the flag since.
		if !isNewDefault && !isSameAddress(before, current[key]) {
			return w.wrongAddress(what, setting, before, current[key])
		}
	}
	return err
}

func (w workspace) wrongAddress(what string, s incur.Setting, stored, current string) error {
	if w.call.Remote { // Such a caller is not told the operator's settings.
		return &incur.Error{Code: CodeWrongAddress, Message: "the server's login is not for this " + s.Key, Hint: "Leave it out, or ask whoever runs the server."}
	}
	variable, isVariable := strings.CutPrefix(s.Key, "$")
	if !isVariable && s.Source == incur.FromEnv {
		variable = s.Variables[slices.IndexFunc(s.Variables, func(name string) bool { return w.call.Env.Get(name) != "" })]
	}
	origins := map[incur.Source]string{
		incur.FromCommandLine: "the command line", incur.FromJSON: "the input", incur.FromEnv: "$" + variable,
		incur.FromProfile: "the profile", incur.FromConfig: "the config file", incur.NotGiven: "the default",
	}
	shown := func(address string) string { return cmp.Or(excerpt.UpTo(200, address), "not set") }
	message := fmt.Sprintf("%s was not sent: at login %s was %s, and now it is %s", what, s.Key, shown(stored), shown(current))
	if current != "" && !isVariable {
		message += ", from " + origins[s.Source]
	}

	var back string
	switch {
	case isVariable && stored != "":
		back = "Set " + variable + " to " + stored
	case s.Source == incur.FromEnv:
		back = "Unset " + variable
	case s.Source == incur.FromCommandLine || s.Source == incur.FromJSON:
		back = "Leave out " + s.Key
	case stored == "":
		back = "Run " + w.commandLine(w.name, "config", "unset", s.Key)
	default:
		back = "Give --" + s.Key + " " + stored + ", or store it with " + w.commandLine(w.name, "config", "set", s.Key, stored)
	}
	anew := []string{"auth", "login"}
	if !isVariable && current != "" {
		anew = append(anew, "--"+s.Key, current)
	}
	return &incur.Error{
		Code: CodeWrongAddress, Message: message, Details: map[string]any{"setting": s.Key, "stored": stored, "current": current},
		Hint: back + ". Or log in to the new address with " + w.commandLine(w.name, anew...) + "; under another --profile that keeps both logins.",
	}
}
