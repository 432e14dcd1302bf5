package openapi

import (
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// address adds the operation's path and query to base.
func (c *command) address(base *url.URL, values []value) (*url.URL, error) {
	if c.raw != nil {
		return c.raw.url, nil
	}
	template, _, _ := strings.Cut(c.entry.Path, "#") // some documents tell operations apart by a fragment, or a query
	template, fixedQuery, _ := strings.Cut(template, "?")
	query := []string{base.RawQuery, fill(fixedQuery, values, verbatim)}
	for _, v := range values {
		switch {
		case v.json == "null":
		case v.place == spec.InQuery:
			query = append(query, joinPairs(c.styled(v).pairs(v.escape), "&"))
		case v.place == spec.InQueryString:
			query = append(query, v.text(escape))
		}
	}

	segments := segmentsOf(strings.TrimPrefix(template, "/"))
	for i, segment := range segments {
		segments[i] = fill(segment, values, func(fixed string) string { return (&url.URL{Path: fixed}).EscapedPath() })
		for _, v := range values {
			switch _, steps := spec.Template(v.name); {
			case v.place != spec.InPath || !strings.Contains(segment, "{"+v.name+"}"):
			case scalarText(v.json) == "" || v.json.IsEmpty() || changesPath(segments[i]):
				return nil, refuse(v, `cannot be empty or hold "." or ".." as a step, because the request would go to another path`)
			case v.KeepsSlashes && steps != "" && !fitsSteps(steps, v.json.Text()):
				return nil, refuse(v, "must have the form "+steps+", or the request would go to another path")
			}
		}
	}
	u := *base
	u.RawPath = strings.TrimSuffix(base.EscapedPath(), "/") + "/" + strings.Join(segments, "/")
	u.Path, _ = url.PathUnescape(u.RawPath) // every part of it was escaped here
	u.RawQuery = strings.Join(slices.DeleteFunc(query, func(part string) bool { return part == "" }), "&")
	u.Fragment, u.RawFragment = "", ""
	return &u, nil
}

// segmentsOf cuts a path's template at the slashes outside its placeholders.
func segmentsOf(template string) (segments []string) {
	start, isInside := 0, false
	for i, r := range template {
		switch {
		case r == '{' || r == '}':
			isInside = r == '{'
		case r == '/' && !isInside:
			segments, start = append(segments, template[start:i]), i+1
		}
	}
	return append(segments, template[start:])
}

// fill writes the path's values into a piece of its template, and passes the text between them through fixed.
func fill(template string, values []value, fixed func(string) string) string {
	before, rest, _ := strings.Cut(template, "{")
	name, after, found := strings.Cut(rest, "}")
	i := slices.IndexFunc(values, func(v value) bool { return v.place == spec.InPath && v.name == name })
	if !found || i < 0 {
		return fixed(template)
	}
	v := values[i]
	if v.json.Kind() == jsonx.String && v.schema.Get("items") != "" { // see asOneWord
		v.json, _ = jsonx.Marshal(strings.Split(v.json.Text(), ","))
	}
	return fixed(before) + v.text(v.escape) + fill(after, values, fixed)
}

// escape leaves a slash as it is where the document allows that.
func (a argument) escape(text string) string {
	if a.KeepsSlashes {
		return strings.ReplaceAll(escape(text), "%2F", "/")
	}
	return escape(text)
}

// changesPath reports a segment that leads elsewhere, also on a server that unescapes it first.
func changesPath(segment string) bool {
	plain, _ := url.PathUnescape(segment)
	steps := strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' })
	return len(steps) == 0 || slices.ContainsFunc(steps, func(step string) bool {
		return step == "." || step == ".." || strings.HasPrefix(step, "..;")
	})
}

// fitsSteps reports whether text has the steps of a [spec.Template].
func fitsSteps(steps, text string) bool {
	pattern := strings.NewReplacer(`/\*\*`, "(/.*)?", `\*\*`, ".*", `\*`, "[^/]+").Replace(regexp.QuoteMeta(steps))
	fits, _ := regexp.MatchString("(?s)^"+pattern+"$", text)
	return fits
}

// spansSegments reports a parameter of the path whose placeholder or pattern calls for slashes.
func spansSegments(placeholder string, schema jsonx.Value) bool {
	if _, steps := spec.Template(placeholder); steps != "" {
		return steps != "*"
	}
	pattern, err := syntax.Parse(schema.Get("pattern").Text(), syntax.Perl)
	return err == nil && needsSlash(pattern)
}

// needsSlash reports whether every match of re holds a slash.
func needsSlash(re *syntax.Regexp) bool {
	switch {
	case re.Op == syntax.OpLiteral:
		return slices.Contains(re.Rune, '/')
	case re.Op == syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !needsSlash(sub) })
	case re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0:
		return false
	}
	return slices.ContainsFunc(re.Sub, needsSlash)
}
