package pages

import (
	"slices"
	"strconv"
)

// Ahead returns Next and the requests that are expected to follow it, at most limit in all. It
// returns none unless the pages go by a number and the last is known, from a link or from the
// service's count. They are only a forecast: Add still decides, from each answer, which comes next.
func (l *List) Ahead(limit int) (requests []Request) {
	if l.IsOver() || l.pages == 0 || l.length == 0 || l.plan.Rule != nil || l.isBackwards || l.Next.get(l.plan.cursor) != "" {
		return nil
	}
	param, stride := l.plan.offset, l.length
	if l.Next.get(param) == "" {
		param, stride = l.plan.page, 1
	}
	if !param.exists() && l.way == byService { // A link may have a number that the document does not.
		param = Param{Name: "page"}
	}
	next, err := strconv.Atoi(l.Next.get(param))
	if err != nil || l.mayRepeatFirst(*l.Next) {
		return nil
	}
	requests = []Request{*l.Next}
	for left := min(l.pagesLeft(param, next, stride), limit, maxPages-l.pages); len(requests) < left; {
		requests = append(requests, *l.Next.withNumber(param, next+len(requests)*stride))
	}
	return requests
}

// pagesLeft counts the pages from the one at next to the last. It is 0 if that is not known.
func (l *List) pagesLeft(param Param, next, stride int) int {
	links := l.last.headerFields()
	if i := slices.IndexFunc(links, func(f field) bool { return f.header == "Link" && f.name == "last" }); i >= 0 {
		if last := l.last.sent.follow(links[i].value.Text()); last != nil {
			if number, err := strconv.Atoi(last.get(param)); err == nil && last.withNumber(param, next).Same(*l.Next) {
				return (number-next)/stride + 1
			}
		}
	}
	if l.total < 0 || l.skipped < 0 {
		return 0
	}
	rowsLeft := l.total - l.skipped - l.gathered()[0]
	return (rowsLeft + l.length - 1) / l.length
}

// Same reports whether two requests ask for the same page.
func (r Request) Same(other Request) bool { return r.key() == other.key() }
