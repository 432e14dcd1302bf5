// Package names splits names into words, spells them in another style, and folds
// them for comparison. Released commands, flags and variables are named by these
// functions, so their results must not change.
package names

import (
	"strings"
	"unicode"
)

// Split returns the runs of letters and digits in text, as they are written.
func Split(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// SplitASCII returns the runs of ASCII letters, digits and the given punctuation in text.
func SplitASCII(text, punctuation string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		isAlphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		return !isAlphanumeric && !strings.ContainsRune(punctuation, r)
	})
}

// Words splits a name in any style into lower-case words.
func Words(name string) []string { return Split(Kebab(name)) }

// Slug joins the [Words] of a name with hyphens: pageSize, page_size and page[size] become page-size.
func Slug(name string) string { return strings.Join(Words(name), "-") }

// Variable spells a name as an environment variable, in ASCII: myTool becomes MY_TOOL.
func Variable(name string) string {
	return strings.Join(SplitASCII(strings.ToUpper(Kebab(name)), ""), "_")
}

// Fold gives the same result for page-size, page_size and pageSize.
func Fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// FoldKey is [Fold] for a key of the input. It keeps a leading hyphen or
// underscore, because the latter marks a key of the framework's.
func FoldKey(key string) string {
	if strings.HasPrefix(key, "_") || strings.HasPrefix(key, "-") {
		return key[:1] + Fold(key)
	}
	return Fold(key)
}

// Letters is a coarser [Fold] that keeps only a to z: @odata.nextLink becomes odatanextlink.
func Letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Kebab turns a Go name into a flag name and keeps initialisms whole:
// S3Bucket, URLs and IPv6 become s3-bucket, urls and ipv6. Unlike [Slug], it keeps punctuation.
func Kebab(name string) string {
	runes := []rune(strings.ReplaceAll(name, "OAuth", "Oauth"))
	var out strings.Builder
	for i, r := range runes {
		if r == '_' {
			out.WriteByte('-')
			continue
		}
		isInnerCapital := i > 0 && unicode.IsUpper(r) && runes[i-1] != '_'
		if isInnerCapital && (!unicode.IsUpper(runes[i-1]) || continuesWord(runes[i+1:])) {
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
