package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// The limits of one list. At each of them it stops, and names the request that goes on.
const (
	maxPages = 10_000
	maxBytes = 256 << 20
	// maxIdle bounds the pages in a row that add nothing.
	maxIdle = 100
)

// Outlook says whether a list goes on beyond the rows so far.
type Outlook int

// The outlooks.
const (
	Whole Outlook = iota
	Unsure
	More
)

// List is the pages of one call so far.
type List struct {
	// Next is the request for the next page. It is nil if there is none, or none is known.
	Next    *Request
	Outlook Outlook
	// Reason is a sentence that says why a list has stopped short, or may have.
	Reason string

	plan                  *Plan
	isBackwards, wantsAll bool
	// declared is what the schema says of an answer. first and last are pages that were added.
	declared, first, last *page
	piles                 piles
	frame                 frame
	asked                 map[string]bool
	// found holds where each role was first seen in an answer.
	found map[role]place
	// way is how Next was found.
	way      way
	isPaused bool
	// admission is the member by which a page has said that rows are left out.
	admission string

	pages, idle, bytes int
	// length counts the rows of the last page, and longest those of the longest.
	length, longest int
	// total is the service's count, and skipped the rows before the first page. Each is negative if unknown.
	total, skipped int
}

// Begin returns a list whose Next is first. If every page is wanted, the first must be a page too.
func (p *Plan) Begin(first Request, wantsAll bool) *List {
	l := &List{Next: &first, plan: p, wantsAll: wantsAll, asked: map[string]bool{}, found: map[role]place{}, total: -1}
	l.isBackwards = p.cursor.exists() && first.get(p.back) != "" && first.get(p.cursor) == ""
	l.declared = p.read(first, Answer{Body: p.sample}, l.isBackwards)
	return l
}

// IsOver reports whether no further page is to be fetched.
func (l *List) IsOver() bool { return l.Next == nil || l.isPaused }

// BadPage is an answer that is no page of the list.
type BadPage struct {
	Why string
	// Said is the member by which the answer reports an error, if it has one.
	Said jsonx.Value
}

func (e *BadPage) Error() string { return e.Why }

// Add takes the answer to Next, and works out what follows. After a [BadPage] the list is as it was.
func (l *List) Add(a Answer) error {
	if l.pages == 0 {
		l.plan = l.plan.withCursorFrom(a)
	}
	pg := l.plan.read(*l.Next, a, l.isBackwards)
	if err := l.check(pg); err != nil {
		return err
	}
	l.asked[pg.sent.key()] = true
	named := l.namedBy(pg)
	loops := named.request != nil && l.asked[named.request.key()]
	// Rows with no id may well be the same on two pages, if the service itself has led from one to the other.
	isTrusted := l.way == byService && !loops && idOf(firstOf(l.piles.main().rowsIn(pg))) == ""
	if l.pages > 0 && !isTrusted && l.piles.areRepeatedBy(pg) {
		l.afterRepeat(pg)
		return nil
	}
	l.keep(pg)
	l.decide(pg, named, loops)
	switch {
	case l.IsOver():
	case l.pages >= maxPages || l.bytes > maxBytes:
		l.pause(fmt.Sprintf("The list is over the limit of %d pages or %d MiB for one call.", maxPages, maxBytes>>20))
	case l.idle >= maxIdle:
		l.pause(fmt.Sprintf("The last %d pages had no new rows, though the service says that there are more.", maxIdle))
	}
	return nil
}

// check holds a page against the schema and the pages before it.
func (l *List) check(pg *page) error {
	hasRows := slices.ContainsFunc(pg.lists, func(list field) bool { return l.plan.rankOf(list) != aside && !list.value.IsEmpty() })
	key, said := pg.complaint()
	if said != "" && !hasRows && (l.pages > 0 || l.plan.HasParams() && l.plan.sample.Get(key) == "") {
		return &BadPage{"it reports an error", said}
	}
	if !hasRows && (l.pages > 0 || l.plan.HasParams() && !keypath.HasIdentity(pg.Body)) && FailureFlag(pg.Body) != "" {
		return &BadPage{"it reports an error", pg.Body}
	}
	if l.pages == 0 && l.wantsAll && l.isUnlikeSchema(pg) {
		return &BadPage{Why: "it has no list, though the document describes one", Said: pg.Body}
	}
	if l.pages == 0 || pg.Status == http.StatusNoContent {
		return nil
	}
	main := l.piles.main()
	hasPlace := slices.ContainsFunc(pg.lists, func(list field) bool { return main.find(list.path) != nil })
	switch kind := l.first.Body.Kind(); {
	case pg.Body == "":
		return &BadPage{Why: "it is empty"}
	case hasPlace, pg.Body == "null" && kind == jsonx.Array, kind == jsonx.Null:
		return nil
	case pg.Body.Kind() != kind:
		return &BadPage{Why: fmt.Sprintf("it is of the type %s, and the first page was of the type %s", pg.Body.Kind(), kind)}
	case len(main) == 0:
		return nil
	}
	// Some services leave an empty list out. The rest of such a page must be as expected.
	rows := main[0].path.In(pg.Body)
	_, hadFlag := l.found[moreRole]
	isOdd := rows.Kind() != jsonx.Null || rows == "" && hadFlag && len(pg.signs[moreRole]) == 0
	for key := range pg.Body.Members() {
		isKnown := l.first.Body.Get(key)+l.last.Body.Get(key)+l.plan.sample.Get(key) != ""
		isOdd = isOdd || !isKnown && !pg.isSign(key) && !hasRows
	}
	if isOdd {
		return &BadPage{Why: "it has no list at " + main[0].path.String()}
	}
	return nil
}

// isUnlikeSchema reports an answer that has neither a list nor anything else that the schema of a paged list names.
func (l *List) isUnlikeSchema(pg *page) bool {
	isPagedList := len(l.declared.lists) > 0 && l.plan.HasParams() && !l.plan.op.IsOpen // A raw request is for what the document gets wrong.
	if !isPagedList || len(pg.lists) > 0 || pg.Status == http.StatusNoContent {
		return false
	}
	if pg.Body.Kind() != jsonx.Object {
		return pg.Body != "null"
	}
	for key, member := range pg.Body.Members() {
		if l.plan.sample.Get(key) != "" || pg.isSign(key) || member == "null" || !member.IsScalar() {
			return false
		}
	}
	return !pg.Body.IsEmpty()
}

// isSign reports whether a member of the body says something about the paging.
func (pg *page) isSign(key string) bool {
	for _, fields := range pg.signs {
		if slices.ContainsFunc(fields, func(f field) bool { return len(f.path) > 0 && f.path[0].Key == key }) {
			return true
		}
	}
	return false
}

func (l *List) keep(pg *page) {
	if l.idle++; l.piles.add(l.plan, pg) > 0 {
		l.idle = 0
	}
	l.length = l.piles.main().rowsIn(pg).Len()
	l.longest, l.bytes = max(l.longest, l.length), l.bytes+len(pg.Body)
	for r, fields := range pg.signs {
		if _, isFound := l.found[r]; !isFound {
			l.found[r] = fields[0].place
		}
	}
	if l.pages++; l.pages == 1 {
		l.first = pg
		l.skipped = l.rowsBefore(pg)
	}
	if l.pages == 1 || pg.Body.Kind() != jsonx.Null && (l.length > 0 || l.way == byService) {
		l.last = pg
		l.frame.add(pg)
	}
	l.admission = cmp.Or(l.admission, pg.admission())
	// The largest count stands. One that falls means that rows have moved to pages which were already read.
	l.total = max(l.total, l.countIn(pg))
}

// countIn returns the service's count of the whole list, or -1.
func (l *List) countIn(pg *page) int {
	if total, found := pg.number(totalRole); found {
		return total
	}
	if rest, found := pg.number(remainingRole); found && l.skipped >= 0 {
		return l.skipped + l.gathered()[0] + rest
	}
	// A bare "total" may be a sum of money, unless the list is paged. A bare "count" may be that of the page.
	count, found := pg.number(countRole)
	isPaged := l.plan.HasParams() || l.plan.size.exists() || len(pg.signs[nextRole]) > 0
	if !found || !isPaged || pg.signs[countRole][0].name == "count" && count <= l.length {
		return -1
	}
	return count
}

// rowsBefore returns how many rows lie before the first page, or -1.
func (l *List) rowsBefore(pg *page) int {
	p := l.plan
	offset, hasOffset := pg.sent.number(p.offset)
	number, hasNumber := pg.sent.number(p.page)
	switch first, _ := p.firstPage(); {
	case hasOffset && pg.sent.get(p.offset) != "":
		return offset
	case hasNumber && number <= first:
		return 0
	case hasNumber && l.isFull():
		return (number - first) * l.length
	case hasNumber, l.isBackwards, pg.sent.get(p.cursor) != "", p.Rule != nil && !p.HasParams() && pg.sent.URL.RawQuery != "":
		return -1
	}
	return 0
}

// BeginsMidway reports whether the first request has named a page that is not the list's first.
func (l *List) BeginsMidway() bool {
	sent := l.first.sent
	number, hasNumber := sent.number(l.plan.page)
	first, _ := l.plan.firstPage()
	return l.skipped > 0 || hasNumber && number > first || sent.get(l.plan.cursor) != "" && l.skipped < 0
}

// gathered returns the sizes of the lists that may be the rows, the smallest first.
func (l *List) gathered() (counts []int) {
	for _, p := range l.piles.main() {
		if p.count > 0 {
			counts = append(counts, p.count)
		}
	}
	if slices.Sort(counts); counts == nil {
		return []int{0}
	}
	return counts
}

// hasAllCounted reports whether the rows are as many as the service counts.
func (l *List) hasAllCounted() bool {
	counts := l.gathered()
	return l.total >= 0 && l.skipped >= 0 && len(counts) == 1 && l.skipped+counts[0] == l.total
}

// lacksCounted reports whether the service counts more rows than have come.
func (l *List) lacksCounted() bool {
	counts, wanted := l.gathered(), l.total-l.skipped
	return l.skipped >= 0 && counts[0] < wanted && !slices.Contains(counts, wanted)
}

// isFull reports whether the last page is known to be as long as a page can be.
func (l *List) isFull() bool {
	size, isKnown := l.first.sent.number(l.plan.size)
	return isKnown && size > 0 && l.length == size
}

// isShort reports whether the last page is known to be shorter than a page can be.
// If an earlier page was under the size that was asked for too, the service has a limit of its own.
func (l *List) isShort() bool {
	size, isKnown := l.first.sent.number(l.plan.size)
	return l.length < l.longest || isKnown && l.length < size && l.pages == 1
}

// HasRows reports whether any answer had a list that may be the rows.
func (l *List) HasRows() bool { return len(l.piles.main()) > 0 }

// Rows returns the path of the rows, or "" if no one list is known to hold them.
func (l *List) Rows() string {
	if main := l.piles.main(); len(main) == 1 {
		return main[0].path.String()
	}
	return ""
}

// Total returns the service's count of the whole list. It is nil if there is none, or the rows belie it.
func (l *List) Total() *int {
	if l.total < 0 || l.gathered()[0] > l.total {
		return nil
	}
	return new(l.total)
}

// SaysMore reports whether the last page has a flag that says that the list goes on.
func (l *List) SaysMore() bool {
	more, _ := l.last.says()
	return more
}

// Data returns the pages as one answer. It has each list whole, inside the frame of all pages.
func (l *List) Data() jsonx.Value {
	if l.pages == 1 {
		return l.last.Body
	}
	data := l.frame.joined(l.piles)
	for _, p := range l.piles {
		if p.count > 0 || p.path.In(data).Kind() != jsonx.Object { // PHP writes an empty map as a list.
			data = p.path.Replace(data, p.joined(l.isBackwards))
		}
	}
	return data
}

// String describes the plan as the answers have completed it, in the terms in which an author would state it.
func (l *List) String() string {
	var parts []string
	say := func(field, value string) {
		if value != "" {
			parts = append(parts, fmt.Sprintf("%s: %q", field, value))
		}
	}
	for _, p := range l.piles.main() {
		say("Rows", p.path.String())
	}
	for _, roles := range [][]role{{nextRole, cursorRole}, {moreRole, lastRole}, {totalRole, countRole, remainingRole}} {
		if i := slices.IndexFunc(roles, l.hasFound); i >= 0 {
			say(string(roles[0]), l.found[roles[i]].String())
		}
	}
	say("Cursor", l.cursor().Name)
	say("Page", l.plan.page.Name)
	say("Offset", l.plan.offset.Name)
	say("Size", l.plan.size.Name)
	return strings.Join(parts, ", ")
}

func (l *List) hasFound(r role) bool {
	_, isFound := l.found[r]
	return isFound
}

func firstOf(list jsonx.Value) jsonx.Value {
	for item := range list.Items() {
		return item
	}
	return ""
}

func lastOf(list jsonx.Value) (last jsonx.Value) {
	for item := range list.Items() {
		last = item
	}
	return last
}
