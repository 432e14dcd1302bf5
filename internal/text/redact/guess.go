package redact

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// NamesSecret reports whether a header, parameter or key of this name is likely to hold a credential.
func NamesSecret(name string) bool {
	anywhere := []string{"password", "passwd", "passphrase", "secret", "credential"}
	endings := []string{"key", "token", "auth", "authorization", "sig", "signature", "cookie", "session", "sessionid", "jwt", "otp", "pin", "pwd", "assertion", "verifier", "devicecode"}
	letters := strings.ToLower(strings.Join(names.Split(name), ""))
	return slices.ContainsFunc(anywhere, func(word string) bool { return strings.Contains(letters, word) }) ||
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.TrimSuffix(letters, "s"), ending) })
}

// IsTooShort reports whether a guessed secret would be found in ordinary text, and so must not be added to [Secrets].
func IsTooShort(value string) bool { return len(value) < shortestLine }

// Each pattern matches a name and what leads from it to its value.
var (
	jsonMember   = lazyPattern(`"([^"\\]{1,100})"\s*:\s*`)
	quotedMember = lazyPattern(`\\+"([^"\\]{1,100})\\+"\s*:\s*`)
	formField    = lazyPattern(`([\w.%\[\]-]{1,100})=`)
	plainLine    = lazyPattern(`(?m)^[ \t-]*([\w.-]{1,100})[ \t]*[:=][ \t]+`)
	xmlElement   = lazyPattern(`<([\w.:-]{1,100})(?:\s[^<>]*)?>`)
	// These match a name that stands beside its value, as in a container's variables.
	jsonPair   = lazyPattern(`(?i)"(?:name|key)"\s*:\s*"([^"\\]{1,100})"\s*,\s*"value"\s*:\s*`)
	quotedPair = lazyPattern(`(?i)\\+"(?:name|key)\\+"\s*:\s*\\+"([^"\\]{1,100})\\+"\s*,\s*\\+"value\\+"\s*:\s*`)
	plainPair  = lazyPattern(`(?im)^[ \t-]*(?:name|key):[ \t]+["']?([\w.-]{1,100})["']?\s+value:[ \t]+`)

	quotedValue = lazyPattern(`^(\\+".*?(?:[^\\]\\"|$)|[\[{].*|[^,}\n]*)`)
	formValue   = lazyPattern(`^("[^"\n]*"?|'[^'\n]*'?|[^&\s"<>\\]*)`)
	plainValue  = lazyPattern(`^([|>].*(?:\n[ \t].*)*|.*)`)
	xmlValue    = lazyPattern(`^(?s:<!\[CDATA\[.*?(?:]]>|$)|[^<]*)`)

	userInfo   = lazyPattern(`(://[^/\s:@"]*:)[^/\s@"]+@`)
	privateKey = lazyPattern(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*?(-----END|$)`)
	webToken   = lazyPattern(`\beyJ[\w-]{8,}\.[\w.-]+`)
)

// Guess is [Secrets.Text] for text from or to a service, which may be cut short. It also takes out what looks like
// a credential, and the values of secret names in JSON, forms, addresses, XML and lines. It adds those values to s.
func (s *Secrets) Guess(text string) string {
	text = privateKey().ReplaceAllString(text, "${1}"+Mark+"${2}")
	text = userInfo().ReplaceAllString(text, "${1}"+Mark+"@")
	text = webToken().ReplaceAllString(text, Mark)
	isOAuthCode := func(name string) bool { return name == "code" } // In JSON that is an error's.
	text = s.maskValues(text, jsonPair().FindAllStringSubmatchIndex, NamesSecret, jsonValue, `"`+Mark+`"`)
	text = s.maskValues(text, quotedPair().FindAllStringSubmatchIndex, NamesSecret, quotedValue().FindString, `\"`+Mark+`\"`)
	text = s.maskValues(text, plainPair().FindAllStringSubmatchIndex, NamesSecret, plainValue().FindString, Mark)
	text = s.maskValues(text, jsonMember().FindAllStringSubmatchIndex, NamesSecret, jsonValue, `"`+Mark+`"`)
	text = s.maskValues(text, quotedMember().FindAllStringSubmatchIndex, NamesSecret, quotedValue().FindString, `\"`+Mark+`\"`)
	text = s.maskValues(text, formField().FindAllStringSubmatchIndex, func(name string) bool { return NamesSecret(name) || isOAuthCode(name) }, formValue().FindString, Mark)
	text = s.maskValues(text, plainLine().FindAllStringSubmatchIndex, NamesSecret, plainValue().FindString, Mark)
	text = s.maskValues(text, xmlElement().FindAllStringSubmatchIndex, NamesSecret, xmlValue().FindString, Mark)
	return s.Text(text)
}

// maskValues puts mark in place of the value after each secret name that findNames finds.
func (s *Secrets) maskValues(text string, findNames func(string, int) [][]int, isSecret func(string) bool, valueAt func(string) string, mark string) string {
	var out strings.Builder
	copied := 0
	for _, at := range findNames(text, -1) {
		name, start := unescaped(text[at[2]:at[3]]), at[1]
		if start < copied || !isSecret(name) {
			continue
		}
		value := valueAt(text[start:])
		if isHarmless(name, strings.TrimSpace(value)) {
			continue
		}
		s.remember(strings.Trim(value, `\"' `))
		out.WriteString(text[copied:start] + mark)
		copied = start + len(value)
	}
	return out.String() + text[copied:]
}

// remember adds a guessed value, unless it has parts. The limit keeps a stream with a token in each item from slowing down.
func (s *Secrets) remember(value string) {
	const most = 1000
	if !IsTooShort(value) && !strings.ContainsAny(value, "{[\n") && len(s.all()) < most {
		s.Add(value, unescaped(value))
	}
}

// isHarmless reports a value that is absent, a switch, or a count such as that of max_tokens.
func isHarmless(name, value string) bool {
	isCount := strings.HasSuffix(name, "s") && strings.Trim(value, "0123456789") == ""
	return isCount || slices.Contains([]string{"", `""`, "null", "true", "false"}, value)
}

// jsonValue returns the value that text begins with, or all of text if that is cut or broken.
func jsonValue(text string) string {
	var value json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
		return text
	}
	return text[:len(value)]
}

func unescaped(text string) string {
	plain, _ := url.QueryUnescape(text)
	return cmp.Or(plain, text)
}
