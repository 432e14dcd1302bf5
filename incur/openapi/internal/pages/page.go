package pages

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/names"
)

// Answer is a service's answer to the request for one page.
type Answer struct {
	Status int
	Header http.Header
	// Body is empty if the answer has none.
	Body jsonx.Value
}

// role is what a part of an answer says about the list.
type role string

const (
	rowsRole  role = "Rows"
	nextRole  role = "Next"
	moreRole  role = "More"
	totalRole role = "Total"
	// A cursor is weaker than what is called "next": it may be an echo, and a last page may have one.
	cursorRole    role = "cursor"
	lastRole      role = "last"
	countRole     role = "count"
	remainingRole role = "remaining"
	numberRole    role = "number"
)

const (
	headerPrefix = "header:"
	// maxDepth is how many objects a list or a sign may lie inside.
	maxDepth = 8
	// An object with more than maxMembers is a map of rows, whose keys mean nothing.
	maxMembers = 100
)

// place is a header, or else a path in the body.
type place struct {
	header string
	path   keypath.Path
}

func (p place) String() string {
	if p.header != "" {
		return headerPrefix + p.header
	}
	return p.path.String()
}

// field is a list, or a value that may say something about one.
type field struct {
	place
	// name is the letters of its key. Those of a parent such as "next" come first.
	name  string
	value jsonx.Value
}

// page is an answer, with its parts sorted by their roles.
type page struct {
	Answer
	sent  Request
	lists []field
	signs map[role][]field
	// hasLinks is set if the Link header leads to any other page.
	hasLinks bool
	// hasContent is set if the body holds data that is no list and says nothing of paging.
	hasContent bool
}

// read sorts the parts of an answer. Going backwards, the page before is the next.
func (p *Plan) read(sent Request, a Answer, isBackwards bool) *page {
	pg := &page{Answer: a, sent: sent, signs: map[role][]field{}, hasContent: a.Body.Kind() == jsonx.String}
	fields := pg.collect(pg.headerFields(), nil, a.Body)
	isThing := !p.HasParams() && keypath.HasIdentity(a.Body)                                // Its own total, say, counts no rows.
	hasNull := slices.ContainsFunc(fields, func(f field) bool { return f.value == "null" }) // A null may stand for the list.
	mayBeRows := slices.DeleteFunc(slices.Clone(pg.lists), func(list field) bool { return p.rankOf(list) == aside })
	for _, f := range fields {
		r := p.roleOf(f, isBackwards)
		if r == "" && !hasNull && len(f.path) > 1 && !slices.ContainsFunc(f.path[:len(f.path)-1], isHolder) {
			pg.hasContent = true
		}
		_, isStated := p.stated[map[role]role{cursorRole: nextRole, lastRole: moreRole, countRole: totalRole}[r]]
		if _, isOverruled := p.stated[r]; r == "" || isStated || isOverruled {
			continue
		}
		if f.header != "" || !isThing && isAboutList(f.path, mayBeRows) {
			pg.signs[r] = append(pg.signs[r], f)
		}
	}
	for r, at := range p.stated {
		f := field{place: at, value: at.path.In(a.Body)}
		if at.header != "" {
			f.value = headerValue(a.Header.Get(at.header))
		}
		if f.value != "" && (at.header == "" || a.Header.Values(at.header) != nil) {
			pg.signs[r] = []field{f}
		}
	}
	return pg
}

// collect adds the lists in v to the page, and returns fields with its scalars.
func (pg *page) collect(fields []field, at keypath.Path, v jsonx.Value) []field {
	name := ""
	if len(at) > 0 {
		name = names.Letters(at.Last())
	}
	if len(at) > 1 && isOneOf(" next prev previous ", at[len(at)-2].Key) {
		name = names.Letters(at[len(at)-2].Key) + name
	}
	switch {
	case v.IsScalar():
		return append(fields, field{place{path: at}, name, v})
	case v.Kind() == jsonx.Array && name == "links" && strings.Contains(string(v), `"rel"`):
		for link := range v.Items() {
			fields = append(fields, field{place{path: at}, names.Letters(link.Get("rel").Text()), link.Get("href")})
		}
		return fields
	case v.Kind() == jsonx.Array:
		pg.lists = append(pg.lists, field{place{path: at}, name, v})
		return fields
	case len(at) == maxDepth || v.Len() > maxMembers:
		pg.hasContent = true
		return fields
	}
	for key, member := range v.Members() {
		fields = pg.collect(fields, at.Child(key), member)
	}
	return fields
}

// isHolder reports a key whose object describes a list, such as meta, _links or pageInfo.
func isHolder(step keypath.Step) bool {
	name := names.Letters(step.Key)
	return slices.ContainsFunc([]string{"meta", "pag", "link", "cursor", "info", "next", "prev"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// isAboutList reports whether a value stands beside a list or one of its parents, or in a holder that does.
func isAboutList(at keypath.Path, lists []field) bool {
	parent := at[:max(len(at)-1, 0)]
	for len(parent) > 0 && isHolder(parent[len(parent)-1]) {
		parent = parent[:len(parent)-1]
	}
	return len(parent) == 0 || len(lists) == 0 || slices.ContainsFunc(lists, func(list field) bool {
		return len(list.path) > len(parent) && slices.Equal(list.path[:len(parent)], parent)
	})
}

func (pg *page) headerFields() (fields []field) {
	for _, entry := range strings.Split(strings.Join(pg.Header.Values("Link"), ","), "<")[1:] {
		target, params, _ := strings.Cut(entry, ">")
		for param := range strings.SplitSeq(params, ";") {
			key, relations, _ := strings.Cut(param, "=")
			if !strings.EqualFold(strings.TrimSpace(key), "rel") {
				continue
			}
			for relation := range strings.FieldsSeq(strings.ToLower(strings.Trim(relations, `", `))) {
				pg.hasLinks = pg.hasLinks || isOneOf(" next prev previous first last ", relation)
				fields = append(fields, field{place{header: "Link"}, relation, jsonx.Quote(target)})
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(pg.Header)) {
		name, text := strings.TrimPrefix(names.Letters(strings.TrimPrefix(key, "X-")), "pagination"), pg.Header.Get(key)
		if key == "Content-Range" && !strings.HasPrefix(text, "bytes") {
			_, text, _ = strings.Cut(text, "/")
			name = "totalcount"
		}
		fields = append(fields, field{place{header: key}, name, headerValue(text)})
	}
	return fields
}

func headerValue(text string) jsonx.Value {
	if n, err := strconv.Atoi(text); err == nil && strconv.Itoa(n) == text || text == "true" || text == "false" {
		return jsonx.Value(text)
	}
	return jsonx.Quote(text)
}

// roleOf goes by a field's name and type. It returns "" for most.
func (p *Plan) roleOf(f field, isBackwards bool) role {
	toward, cursor, cursors := "next", p.cursor, " cursor endcursor after continue continuation continuationtoken "
	if isBackwards {
		toward, cursor, cursors = "prev", p.back, " startcursor before "
	}
	before, after, pointsOn := strings.Cut(strings.Replace(f.name, "previous", "prev", 1), toward)
	counted, isTotal := strings.CutPrefix(f.name, "total")
	switch isFlag := f.value.Kind() == jsonx.Bool; {
	case isFlag && (isOneOf(" hasmore more moreresults istruncated ", f.name) || pointsOn && isPagingWords(strings.TrimPrefix(before, "has")+after)):
		return moreRole
	case isFlag && isOneOf(" last islast lastpage islastpage ", f.name) && !isBackwards:
		return lastRole
	case isFlag:
		return ""
	case pointsOn && (isPagingWords(before+after) || p.paramNamed(before+after).exists() || p.paramNamed(f.name).exists()):
		return nextRole
	case isOneOf(pageParams+"number current currentpage ", f.name) && p.page.exists() && isNumber(f.value):
		return numberRole
	case cursor.exists() && (f.name == names.Letters(cursor.Name) || isOneOf(cursors, f.name)):
		return cursorRole
	case p.offset.exists() && f.name == names.Letters(p.offset.Name):
		return cursorRole
	case isTotal && isOneOf(" count items results elements entries records rows hits ", counted), f.name == "odatacount", f.name == "total" && f.header != "":
		return totalRole
	case isOneOf(" total totalsize count ", f.name):
		return countRole
	case f.name == "remainingitemcount":
		return remainingRole
	}
	return ""
}

// isPagingWords reports whether letters are made of such words alone, as they are in nextPageToken and not in nextRunAt.
func isPagingWords(letters string) bool {
	for _, word := range strings.Fields("continuation cursor marker offset records number odata token after start page link href url uri key") {
		letters = strings.ReplaceAll(letters, word, "")
	}
	return letters == ""
}

func isNumber(v jsonx.Value) bool {
	_, err := strconv.Atoi(v.Text())
	return err == nil
}

// number returns the first whole number that has the role r.
func (pg *page) number(r role) (int, bool) {
	for _, f := range pg.signs[r] {
		if n, err := strconv.Atoi(f.value.Text()); err == nil && n >= 0 {
			return n, true
		}
	}
	return 0, false
}

// says reports whether the page states that there is more, or that there is not.
func (pg *page) says() (more, end bool) {
	if flags := pg.signs[moreRole]; len(flags) > 0 {
		return flags[0].value == "true", flags[0].value == "false"
	}
	if flags := pg.signs[lastRole]; len(flags) > 0 {
		return flags[0].value == "false", flags[0].value == "true"
	}
	return false, false
}

// admission returns the member by which a page says that the service has left rows out, or "".
func (pg *page) admission() string {
	for key, member := range pg.Body.Members() {
		if member == "true" && isOneOf(" truncated incomplete incompleteresults ", key) {
			return key
		}
	}
	return ""
}

// complaint returns the member by which a success reports an error, if it has one.
func (pg *page) complaint() (key string, value jsonx.Value) {
	for key, member := range pg.Body.Members() {
		if isOneOf(" error errors ", key) && !isBlank(member) {
			return key, member
		}
	}
	return "", ""
}

// status returns the word or code by which an envelope says how the request went, or "".
func (pg *page) status() string { return pg.Body.Get("status").Text() }

// FailureFlag returns the key by which an object says that the call has failed, or "".
func FailureFlag(v jsonx.Value) string {
	switch {
	case v.Get("ok") == "false":
		return "ok"
	case v.Get("success") == "false":
		return "success"
	case v.Get("status") == `"error"`:
		return "status"
	}
	return ""
}

// isBlank reports a value by which services say "none".
func isBlank(v jsonx.Value) bool {
	return slices.Contains([]jsonx.Value{"null", `""`, "false", "0", "-1", "[]", "{}"}, cmp.Or(v, "null"))
}
