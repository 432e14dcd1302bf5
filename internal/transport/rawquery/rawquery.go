// Package rawquery edits a URL's query and leaves the rest of it as it is written,
// which url.Values would sort and escape anew.
package rawquery

import (
	"net/url"
	"slices"
	"strings"
)

// Escape leaves only the characters that mean nothing anywhere in a URL.
func Escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// Without removes a key from query.
func Without(query, key string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(part string) bool {
		name, _, _ := strings.Cut(part, "=")
		name, _ = url.QueryUnescape(name)
		return name == key || part == ""
	}), "&")
}

// With sets a key of query to a value that is already escaped.
func With(query, key, value string) string {
	return strings.TrimPrefix(Without(query, key)+"&"+Escape(key)+"="+value, "&")
}
