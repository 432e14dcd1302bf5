package input

import (
	"strings"
	"unicode"
)

// Kebab turns a Go name into a flag name and keeps initialisms whole:
// S3Bucket, URLs and IPv6 become s3-bucket, urls and ipv6.
func Kebab(name string) string {
	runes := []rune(strings.ReplaceAll(name, "OAuth", "Oauth"))
	var out strings.Builder
	for i, r := range runes {
		if r == '_' {
			out.WriteByte('-')
			continue
		}
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' && (!unicode.IsUpper(runes[i-1]) || continuesWord(runes[i+1:])) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// continuesWord reports whether the letters after a capital make it the start
// of a word, rather than being an initialism's plural or version.
func continuesWord(rest []rune) bool {
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	plural := rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
	version := rest[0] == 'v' && len(rest) > 1 && unicode.IsDigit(rest[1])
	return !plural && !version
}

// Camel turns a flag name into its JSON name.
func Camel(flag string) string {
	if !strings.ContainsAny(flag, "-_.") {
		return flag
	}
	var out strings.Builder
	upper := false
	for _, r := range flag {
		switch {
		case r == '-' || r == '_' || r == '.':
			upper = out.Len() > 0
		case upper:
			out.WriteRune(unicode.ToUpper(r))
			upper = false
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
