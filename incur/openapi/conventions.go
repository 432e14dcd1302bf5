package openapi

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/transport/origin"
)

// The usual names in paging, as [isOneOf] compares them.
const (
	numberParams = " page pagenumber pageno pagenum "
	offsetParams = " offset skip startat "
	sizeParams   = " limit perpage pagesize maxresults top size count "
	cursorParams = " cursor pagetoken nexttoken nextpagetoken pagecursor startcursor continue continuationtoken after startingafter marker "

	listKeys   = " data items results value values records entries "
	holderKeys = " meta metadata responsemetadata pagination paging pageinfo links pages cursors "
	linkKeys   = " next nexturl nextlink odatanextlink nextpageurl nextpageuri nextpagelink nextpage "
	cursorKeys = " nextcursor nextpagetoken nexttoken nextpagecursor nextmarker continue continuationtoken endcursor nextpage next cursor after "
	moreKeys   = " hasmore hasnext hasnextpage more "
	totalKeys  = " total totalcount totalitems totalresults totalsize "
)

// isOneOf compares names without their case and punctuation, so that per_page is perPage.
func isOneOf(list, name string) bool {
	letters := names.Letters(name)
	return letters != "" && strings.Contains(list, " "+letters+" ")
}

// conventions holds the names of an operation's paging parameters, where it has them.
type conventions struct {
	number, offset, size, cursor string
	firstNumber, defaultSize     int
}

func conventionsOf(api *spec.API, params []spec.Param) conventions {
	c := conventions{firstNumber: 1}
	for _, p := range params {
		if p.In != spec.InQuery || !isOneOf(numberParams+offsetParams+sizeParams+cursorParams, p.Name) {
			continue
		}
		schema := api.Schemas().Outline(p.Schema)
		switch isText := jsonschema.Type(schema) == "string"; {
		case isOneOf(sizeParams, p.Name) && c.size == "":
			c.size = p.Name
			c.defaultSize, _ = strconv.Atoi(schema.Get("default").Text())
		case isOneOf(offsetParams, p.Name) && !isText:
			c.offset = p.Name
		case isOneOf(numberParams, p.Name) && !isText:
			c.number = p.Name
			if cmp.Or(schema.Get("default"), schema.Get("minimum")) == "0" {
				c.firstNumber = 0
			}
		case !isOneOf(sizeParams, p.Name) && !strings.HasPrefix(schema.Get("format").Text(), "date"):
			c.cursor = cmp.Or(c.cursor, p.Name)
		}
	}
	return c
}

func (c *conventions) isPaged() bool { return c.number+c.offset+c.cursor != "" }

// mayBePage reports whether a result is a list, or holds one beside a link. With anyList no link is needed.
func mayBePage(schema jsonx.Value, anyList bool) bool {
	hasList, hasLink := false, anyList
	for name, property := range schema.Get("properties").Members() {
		hasList = hasList || jsonschema.Type(property) == "array"
		hasLink = hasLink || isOneOf(linkKeys+"links paging pagination ", name)
	}
	return jsonschema.Type(schema) == "array" || hasList && hasLink
}

// listKeyOf returns the member that holds an object's rows: one with a usual name, or else the longest list.
func listKeyOf(body jsonx.Value) (key string) {
	longest := 0
	for name, member := range body.Members() {
		switch {
		case member.Kind() != jsonx.Array:
		case isOneOf(listKeys, name):
			return name
		case len(member) > longest:
			key, longest = name, len(member)
		}
	}
	return key
}

// lookUp returns the first member with one of names that accept takes, in body or in the objects that hold its paging.
func lookUp(body jsonx.Value, names string, accept func(jsonx.Value) bool) jsonx.Value {
	for name := range strings.FieldsSeq(names) {
		for key, member := range body.Members() {
			if isOneOf(" "+name+" ", key) && accept(member) {
				return member
			}
		}
	}
	for key, member := range body.Members() {
		if member.Kind() == jsonx.Object && isOneOf(holderKeys, key) {
			if found := lookUp(member, names, accept); found != "" {
				return found
			}
		}
	}
	return ""
}

func ofKind(kinds ...jsonx.Kind) func(jsonx.Value) bool {
	return func(v jsonx.Value) bool { return slices.Contains(kinds, v.Kind()) }
}

// progress is what the pages before one have shown.
type progress struct {
	pages, largest int
	// rows counts from the list's start, and is negative if the pages began further on.
	rows int
}

func (so progress) with(p page, c *conventions) progress {
	n, query := p.rows.Len(), p.url.Query()
	if number, err := strconv.Atoi(query.Get(c.number)); so.pages == 0 && err == nil && number > c.firstNumber {
		so.rows = -1
	}
	if so.rows >= 0 {
		so.rows += n
	}
	return progress{pages: so.pages + 1, largest: max(so.largest, n), rows: so.rows}
}

// after trusts a link first, then a cursor, and last counts rows.
func (c *conventions) after(p page, so progress) following {
	if link, hasLinks := nextLink(p); link != "" {
		return following{url: follow(p.url, link)}
	} else if hasLinks {
		return following{}
	}
	more := lookUp(p.body, moreKeys, ofKind(jsonx.Bool))
	if more == "false" {
		return following{}
	}
	if cursor := c.nextCursor(p, more == "true"); cursor != "" {
		return following{url: withParam(p.url, c.cursor, cursor)}
	}
	return c.afterByCount(p, so, more == "true")
}

// nextLink also reports whether the page has paging links at all, in which case one with no next is the last.
func nextLink(p page) (link string, hasLinks bool) {
	links := parseLinks(p.header)
	if links["next"] != "" {
		return links["next"], true
	}
	isLink := func(v jsonx.Value) bool {
		text := cmp.Or(v.Get("href"), v).Text()
		return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "?") ||
			strings.HasPrefix(text, "/") && strings.Contains(text, "?")
	}
	found := lookUp(p.body, linkKeys, isLink)
	return cmp.Or(found.Get("href"), found).Text(), links["prev"]+links["first"]+links["last"] != ""
}

// parseLinks returns the targets of the Link headers, by relation.
func parseLinks(header http.Header) map[string]string {
	links := map[string]string{}
	for _, entry := range strings.Split(strings.Join(header.Values("Link"), ","), "<")[1:] {
		target, params, _ := strings.Cut(entry, ">")
		for param := range strings.SplitSeq(params, ";") {
			if name, relations, _ := strings.Cut(param, "="); strings.EqualFold(strings.TrimSpace(name), "rel") {
				for relation := range strings.FieldsSeq(strings.ToLower(strings.Trim(relations, `", `))) {
					links[relation] = cmp.Or(links[relation], target)
				}
			}
		}
	}
	return links
}

// follow takes only the query of a link to another origin. A service behind a
// proxy gives such links, and the credentials must stay where they are.
func follow(from *url.URL, link string) *url.URL {
	target, err := from.Parse(link)
	if err != nil {
		return nil
	}
	next := *from
	next.RawQuery = target.RawQuery
	if origin.Same(target, from) {
		next.Path, next.RawPath = target.Path, target.RawPath
	}
	return &next
}

func withParam(u *url.URL, name, value string) *url.URL {
	next := *u
	next.RawQuery = withPair(u.RawQuery, name, escape(value))
	return &next
}

func (c *conventions) nextCursor(p page, hasMore bool) string {
	if c.cursor == "" {
		return ""
	}
	isCursor := func(v jsonx.Value) bool { return ofKind(jsonx.String, jsonx.Number)(v) && v != `""` }
	if cursor := lookUp(p.body, cursorKeys, isCursor); cursor != "" || !hasMore {
		return cursor.Text()
	}
	var last jsonx.Value
	for row := range p.rows.Items() {
		last = row
	}
	return scalarText(cmp.Or(lookUp(p.body, " lastid ", isCursor), last.Get("id")))
}

// afterByCount goes on by a page number or an offset. A short page is no proof
// of the end, since a service may give fewer rows than were asked for.
func (c *conventions) afterByCount(p page, before progress, saysMore bool) following {
	n, query, so := p.rows.Len(), p.url.Query(), before.with(p, c)
	param := func(name string, fallback int) int {
		if value, err := strconv.Atoi(query.Get(name)); err == nil {
			return value
		}
		return fallback
	}
	isFull := n == param(c.size, c.defaultSize)
	var next *url.URL
	reached := so.rows // how many rows lie before the next page, if that is known
	switch {
	case n == 0 || n < before.largest && !saysMore:
		return following{}
	case c.number != "":
		number := param(c.number, c.firstNumber)
		next = withParam(p.url, c.number, strconv.Itoa(number+1))
		if reached < 0 && isFull {
			reached = (number - c.firstNumber + 1) * n
		}
	case c.offset != "":
		reached = param(c.offset, 0) + n
		next = withParam(p.url, c.offset, strconv.Itoa(reached))
	default:
		return following{}
	}
	total, err := strconv.Atoi(cmp.Or(p.header.Get("X-Total-Count"), p.header.Get("X-Total"), lookUp(p.body, totalKeys, ofKind(jsonx.Number)).Text()))
	switch isCounted := err == nil && reached >= 0; {
	case isCounted && reached >= total && !saysMore:
		return following{}
	case isCounted || saysMore:
		return following{url: next}
	}
	return following{url: next, isGuess: true, isLikely: isFull}
}
