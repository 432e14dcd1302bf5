package openapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/transport/rawquery"
)

// This file writes values in OpenAPI's styles.

// bracketStyle is that of [Options.Brackets]: deepObject, but with no index for a list of scalars.
const bracketStyle = "brackets"

// styled returns v in brackets, if the author has chosen them and the document names no other way.
func (m *mount) styled(v value) value {
	isUsual := v.Style == "" || v.Style == "form" && v.Explode
	if m.opts.Brackets && isUsual && (v.ContentType == "" || v.isFile) {
		v.Style = bracketStyle
	}
	return v
}

func listName(name string) string { return strings.TrimSuffix(name, "[]") + "[]" }

func escape(text string) string { return rawquery.Escape(text) }

func verbatim(text string) string { return text }

// pair is a key and value of a query or form.
type pair struct{ key, value string }

func joinPairs(pairs []pair, separator string) string {
	parts := make([]string, len(pairs))
	for i, p := range pairs {
		parts[i] = p.key + "=" + p.value
	}
	return strings.Join(parts, separator)
}

func scalarText(v jsonx.Value) string {
	if v == "null" {
		return ""
	}
	return v.Text()
}

// pieces returns a list's items, an object's keys and values, or a scalar alone.
// With joined set, each key and its value are one piece.
func pieces(v jsonx.Value, joined bool, esc func(string) string) []string {
	if v.IsScalar() {
		return []string{esc(scalarText(v))}
	}
	var all []string
	for item := range v.Items() {
		all = append(all, esc(scalarText(item)))
	}
	for key, member := range v.Members() {
		if joined {
			all = append(all, esc(key)+"="+esc(scalarText(member)))
		} else {
			all = append(all, esc(key), esc(scalarText(member)))
		}
	}
	return all
}

func delimiter(style string, esc func(string) string) string {
	switch style {
	case "spaceDelimited":
		return esc(" ")
	case "tabDelimited":
		return esc("\t")
	case "pipeDelimited":
		return esc("|")
	}
	return ","
}

// text writes v for a path or a header.
func (v value) text(esc func(string) string) string {
	all, name := pieces(v.json, v.Explode, esc), esc(v.name)
	switch {
	case v.Style == "json":
		return esc(string(v.json))
	case v.Style == "label" && v.Explode:
		return "." + strings.Join(all, ".")
	case v.Style == "label":
		return "." + strings.Join(all, ",")
	case v.Style == "matrix" && v.Explode && v.json.Kind() == jsonx.Object:
		return ";" + strings.Join(all, ";")
	case v.Style == "matrix" && v.Explode:
		return ";" + name + "=" + strings.Join(all, ";"+name+"=")
	case v.Style == "matrix":
		return ";" + name + "=" + strings.Join(all, ",")
	}
	return strings.Join(all, delimiter(v.Style, esc))
}

// pairs writes v for a query, a cookie or a form.
func (v value) pairs(esc func(string) string) []pair {
	name := esc(v.name)
	explode := v.Explode || v.Style == ""
	var pairs []pair
	switch {
	case v.Style == "json" || v.Style == "" && v.json.Kind() == jsonx.Object:
		return []pair{{name, esc(string(v.json))}}
	case v.Style == "deepObject" || v.Style == bracketStyle:
		return appendDeep(nil, v.name, v.json, v.Style, esc)
	case !explode || v.json.IsScalar():
		return []pair{{name, strings.Join(pieces(v.json, false, esc), delimiter(v.Style, esc))}}
	}
	for item := range v.json.Items() {
		pairs = append(pairs, pair{name, esc(scalarText(item))})
	}
	for key, member := range v.json.Members() {
		pairs = append(pairs, value{argument{name: key, Encoding: v.Encoding}, member}.flatPairs(esc)...)
	}
	return pairs
}

// flatPairs writes a member of an exploded object, which has no way to nest another.
func (v value) flatPairs(esc func(string) string) []pair {
	if v.json.Kind() == jsonx.Object {
		v.Style = "json"
	}
	return v.pairs(esc)
}

// appendDeep writes a[b][0]=c. An empty list or object is an empty value.
func appendDeep(pairs []pair, key string, v jsonx.Value, style string, esc func(string) string) []pair {
	if v.IsEmpty() {
		return append(pairs, pair{esc(key), ""})
	}
	if v.IsScalar() {
		return append(pairs, pair{esc(key), esc(scalarText(v))})
	}
	for name, member := range v.Members() {
		pairs = appendDeep(pairs, key+"["+name+"]", member, style, esc)
	}
	items := slices.Collect(v.Items())
	needsIndex := style != bracketStyle || slices.ContainsFunc(items, func(item jsonx.Value) bool { return !item.IsScalar() })
	for i, item := range items {
		itemKey := listName(key)
		if needsIndex {
			itemKey = key + "[" + strconv.Itoa(i) + "]"
		}
		pairs = appendDeep(pairs, itemKey, item, style, esc)
	}
	return pairs
}
