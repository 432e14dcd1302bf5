package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// way is how the request for a page was found.
type way int

const (
	// byService is a link or a cursor that the service gave.
	byService way = iota + 1
	// byCount is a page that the service has said to exist, but has not named.
	byCount
	// byGuess is a page of which only asking can tell whether it exists.
	byGuess
)

// named is the next page as an answer names it.
type named struct {
	request *Request
	// unusable is the place of a name that no request can be made of.
	unusable string
}

// namedBy trusts a link first, and then a cursor.
func (l *List) namedBy(pg *page) (n named) {
	if l.plan.Rule != nil {
		if changes := l.plan.Rule(pg.sent, pg.Answer); len(changes) > 0 {
			n.request = pg.sent.withQuery(changes)
		}
		return n
	}
	_, saysEnd := pg.says()
	for _, f := range pg.signs[nextRole] {
		if !isLink(f, l.cursor().exists()) {
			continue
		}
		if next := pg.sent.follow(f.value.Text()); next != nil {
			return named{request: next}
		}
		n.unusable = f.String()
	}
	if saysEnd || n.unusable != "" {
		return n
	}
	for _, f := range pg.signs[nextRole] {
		if isBlank(f.value) || l.isInRows(f) {
			continue
		}
		if param := l.paramFor(f); param.exists() {
			return named{request: pg.sent.withCursor(param, f.value)}
		}
		n.unusable = f.String()
	}
	if len(pg.signs[nextRole]) > 0 || l.hasFound(nextRole) {
		return n
	}
	for _, f := range pg.signs[cursorRole] {
		if param := l.paramFor(f); param.exists() && !isBlank(f.value) && !l.isEcho(pg, param, f) {
			return named{request: pg.sent.withCursor(param, f.value)}
		}
	}
	return n
}

// isLink tells a link from a cursor, which in base64 may begin with a slash too.
func isLink(f field, takesCursor bool) bool {
	text := f.value.Text()
	if f.value.Kind() != jsonx.String || text == "" {
		return false
	}
	isCalledLink := f.header == "Link" || slices.ContainsFunc([]string{"url", "uri", "link", "href"}, func(word string) bool { return strings.Contains(f.name, word) })
	isAddress := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || text[0] == '?'
	return isCalledLink || isAddress || text[0] == '/' && (strings.Contains(text, "?") || !takesCursor)
}

// isEcho reports an offset that only repeats where the page began.
func (l *List) isEcho(pg *page, param Param, f field) bool {
	sent, _ := pg.sent.number(param)
	given, err := strconv.Atoi(f.value.Text())
	return param.Name == l.plan.offset.Name && err == nil && given <= sent
}

// isInRows reports a stated cursor that is a field of each row.
func (l *List) isInRows(f field) bool {
	rows := l.plan.stated[rowsRole].path
	isStated := l.plan.stated[rowsRole].path != nil
	return f.value.Kind() == jsonx.Array && isStated && len(f.path) > len(rows) && slices.Equal(f.path[:len(rows)], rows)
}

func (l *List) cursor() Param {
	if l.isBackwards {
		return l.plan.back
	}
	return l.plan.cursor
}

// paramFor returns the parameter that takes a value: the one that it is named after, or else the likeliest.
func (l *List) paramFor(f field) Param {
	p := l.plan
	candidates := []Param{p.paramNamed(f.name), p.paramNamed(strings.Replace(f.name, "next", "", 1)), l.cursor()}
	if isNumber(f.value) {
		candidates = append(candidates, p.page, p.offset)
	}
	for _, param := range candidates {
		// An echo of the parameter "page" is no place for a token.
		if param.exists() && (isNumber(f.value) || param.Schema.Get("type") != `"integer"`) {
			return param
		}
	}
	return Param{}
}

// decide sets what follows pg, which has been kept.
func (l *List) decide(pg *page, n named, loops bool) {
	saysMore, saysEnd := pg.says()
	isEmpty := l.length == 0
	switch {
	case l.isUnread(pg):
		l.Next, l.Outlook, l.Reason = n.request, Unsure, "No list of rows was found in the answer, so no further page was fetched."
		if n.request != nil {
			l.pause(l.Reason)
		}
	case loops && (saysMore || !isEmpty || n.request.key() != pg.sent.key()): // Some lists end in an empty page that names itself.
		l.stop("The service named a page that was already read, so the list stops there.")
	case isEmpty && n.request == nil && pg.status() != "" && l.first.status() != "" && pg.status() != l.first.status():
		l.end("The last page has no rows and the status " + excerpt.Of(pg.status()) + ", so it may have failed.")
	case loops, isEmpty && (saysEnd || l.hasAllCounted() && !saysMore):
		l.end("")
	case n.request != nil:
		l.goOn(n.request, byService, More)
	case n.unusable != "":
		l.stop("The service names its next page in " + n.unusable + ", but no request can be made of that.")
	case l.isBlankAfterPromise(pg):
		l.end("The service said that there was another page, but answered it with nothing.")
	case saysEnd, l.plan.Rule != nil:
		l.end("")
	default:
		l.guess(pg, saysMore)
	}
}

// isBlankAfterPromise reports a page that the service has said to exist, and that holds nothing at all.
// An empty object is in order where the first page had only lists and signs, since some services leave out what is empty.
func (l *List) isBlankAfterPromise(pg *page) bool {
	if l.way != byService && l.way != byCount || len(pg.signs) > 0 {
		return false
	}
	if pg.Body != "{}" {
		return pg.Status == http.StatusNoContent
	}
	for key, member := range l.first.Body.Members() {
		if member.Kind() != jsonx.Array && !l.first.isSign(key) {
			return true
		}
	}
	return l.plan.op.Result.Get("required").Len() > 0
}

// isUnread reports a page that has no list where one is expected, and cannot be taken for an empty one.
func (l *List) isUnread(pg *page) bool {
	if l.HasRows() || !l.plan.HasParams() && len(pg.signs[nextRole]) == 0 {
		return false
	}
	if l.isUnlikeSchema(pg) {
		return true
	}
	if _, isStated := l.plan.stated[rowsRole]; isStated {
		return slices.ContainsFunc(pg.lists, func(list field) bool { return !list.value.IsEmpty() })
	}
	isMissing := pg.Body == "" && pg.Status != http.StatusNoContent
	return isMissing || pg.hasContent && len(l.declared.lists) == 0 || pg.Body.Kind() == jsonx.String
}

// guess sets what follows a page that names no other.
func (l *List) guess(pg *page, saysMore bool) {
	// A service that names its next pages has told us the end by naming none. One whose schema
	// alone says so is believed unless the page is full, since a proxy may have dropped a header.
	_, isStated := l.plan.stated[nextRole]
	isDeclared := isStated || l.plan.op.HasLink || len(l.declared.signs[nextRole])+len(l.declared.signs[cursorRole]) > 0 && !l.countsRows(pg)
	namesPages := l.way == byService || pg.hasLinks || len(pg.signs[nextRole]) > 0 || l.cursor().exists() && !l.countsRows(pg) && l.hasFound(cursorRole)
	next, isFromRows := l.counted(pg, saysMore)
	isNamedEnd := !isFromRows && (namesPages || isDeclared && (!l.isFull() || next == nil))
	if l.length == 0 && (!saysMore || !l.plan.page.exists()) {
		next = nil
	}

	switch isExpected := saysMore || l.lacksCounted(); {
	case next == nil && saysMore:
		l.stop("The service says that there is more, but not how to get it.")
	case next == nil && !isNamedEnd && l.length > 0 && (l.isFull() || l.cursor().exists() && !l.isShort()):
		l.end("The answer names no next page, but does not say that it is the last.")
	case next == nil && !isNamedEnd && l.mayBeCut(pg):
		l.end("The operation takes " + l.plan.hint.Name + ", so this may be only a part of the list.")
	case next == nil, isNamedEnd && !isExpected:
		l.end("")
	case saysMore, isExpected && !isNamedEnd:
		l.goOn(next, byCount, More)
	case l.hasAllCounted() && (l.pages > 1 || !l.mayCountPage(pg)):
		l.end("")
	case l.hasAllCounted():
		l.goOn(next, byGuess, Whole) // The total may be that of the page.
	case isExpected, l.isFull():
		l.goOn(next, byGuess, More)
	default:
		l.goOn(next, byGuess, Unsure) // A short page is no proof of the end: a service may give less than was asked for.
	}
}

// mayBeCut reports rows that may be one page, of an operation whose paging is not understood.
func (l *List) mayBeCut(pg *page) bool {
	return l.plan.hint.exists() && !l.plan.HasParams() && l.length > 0 && !l.isShort() && !keypath.HasIdentity(pg.Body)
}

// mayCountPage reports whether a count that equals the rows of pg may be that of pg alone.
func (l *List) mayCountPage(pg *page) bool {
	_, isPlainlyTotal := pg.number(totalRole)
	return l.isFull() || !isPlainlyTotal && !l.isShort()
}

// countsRows reports whether the list can go on by a page number or an offset.
func (l *List) countsRows(pg *page) bool {
	p := l.plan
	for _, param := range []Param{p.page, p.offset} {
		text := pg.sent.get(param)
		isUnused := text == "" && l.way != byService && pg.sent.get(p.cursor) == ""
		if param.exists() && !l.isBackwards && (isNumber(jsonx.Value(text)) || isUnused) {
			return true
		}
	}
	return false
}

// counted returns the next page by a number, an offset or the last row, or nil.
// isFromRows is set if the author has stated a field of that row as the cursor.
func (l *List) counted(pg *page, saysMore bool) (next *Request, isFromRows bool) {
	p, cursor := l.plan, l.cursor()
	edge := lastOf
	if l.isBackwards {
		edge = firstOf
	}
	if signs := pg.signs[nextRole]; len(signs) > 0 && l.isInRows(signs[0]) && cursor.exists() && l.length > 0 {
		return pg.sent.withCursor(cursor, edge(signs[0].value)), !signs[0].value.IsEmpty()
	}
	switch counts := l.countsRows(pg); {
	case counts && p.page.exists() && pg.sent.get(p.offset) == "":
		number, _ := l.numberOf(pg)
		return pg.sent.withNumber(p.page, number+1), false
	case counts:
		offset, _ := pg.sent.number(p.offset)
		return pg.sent.withNumber(p.offset, offset+l.length), false
	}
	id := cmp.Or(idOf(edge(l.piles.main().rowsIn(pg))), "null")
	if own := pg.Body.Get("last_id"); !l.isBackwards && !isBlank(own) {
		id = own
	}
	takesID := saysMore || isOneOf(" after startingafter marker before endingbefore ", cursor.Name)
	if !cursor.exists() || !takesID || id == "null" || l.way == byService {
		return nil, false
	}
	return pg.sent.withCursor(cursor, id), false
}

// firstPage returns the number that the schema gives the first page, or else 1.
func (p *Plan) firstPage() (number int, isKnown bool) {
	switch cmp.Or(p.page.Schema.Get("default"), p.page.Schema.Get("minimum")).Text() {
	case "0":
		return 0, true
	case "1":
		return 1, true
	}
	return 1, false
}

// numberOf returns the number of a page. If nothing tells that of the first, it is
// taken as 0: asking for page 1 may then repeat it, but skips nothing.
func (l *List) numberOf(pg *page) (number int, isKnown bool) {
	if number, err := strconv.Atoi(pg.sent.get(l.plan.page)); err == nil {
		return number, true
	}
	if number, found := pg.number(numberRole); found && number <= 1 {
		return number, true
	}
	if number, isKnown := l.plan.firstPage(); isKnown {
		return number, true
	}
	return 0, false
}

// Likelier returns page 2 if Next is a page 1 that probably repeats the first. Otherwise it returns nil.
func (l *List) Likelier() *Request {
	if l.Next == nil || !l.mayRepeatFirst(*l.Next) {
		return nil
	}
	return l.Next.withNumber(l.plan.page, 2)
}

func (l *List) mayRepeatFirst(r Request) bool {
	_, isKnown := l.numberOf(l.first)
	return !isKnown && l.way != byService && l.pages == 1 && l.plan.page.exists() && r.get(l.plan.page) == "1"
}

// afterRepeat sets what follows a page that had only rows which came before.
func (l *List) afterRepeat(pg *page) {
	const why = "The service gave the same rows again, so the list stops there."
	rows := l.piles.main().rowsIn(pg)
	last := l.piles.main().rowsIn(l.last)
	isLast := rows == last || idOf(firstOf(rows)) != "" && slices.Equal(idsOf(rows), idsOf(last))
	switch {
	case l.mayRepeatFirst(pg.sent):
		l.Next = pg.sent.withNumber(l.plan.page, 2)
	case l.way != byGuess, l.pages == 1 && (l.Outlook == More || !isLast): // The pages do not run as was guessed.
		l.stop(why)
	case isLast:
		l.endPastLast("gave the same rows again")
	default:
		l.end("The service gave earlier rows again for the next page, which is taken for the end of the list.")
	}
}

// Refuse takes the status by which the service refused Next. It reports whether
// that only means that a guessed page does not exist.
func (l *List) Refuse(status int) (isEnd bool) {
	pastEnd := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable, http.StatusUnprocessableEntity}
	if l.way != byGuess || !slices.Contains(pastEnd, status) {
		return false
	}
	l.endPastLast("answered " + strconv.Itoa(status))
	return true
}

// endPastLast ends a list after which the service did what many do past the end. After
// a full page that may also be a limit of the service's, and the doubt is admitted.
func (l *List) endPastLast(did string) {
	if l.isShort() {
		l.end("")
		return
	}
	l.end("The service " + did + " for the next page, which is taken for the end of the list.")
}

func (l *List) goOn(next *Request, w way, o Outlook) { l.Next, l.way, l.Outlook = next, w, o }

// pause stops a list that Next would go on with.
func (l *List) pause(why string) { l.isPaused, l.Outlook, l.Reason = true, More, why }

// stop ends a list that is not whole.
func (l *List) stop(why string) { l.Next, l.Outlook, l.Reason = nil, More, why }

// end checks the rows against the service's count, which also settles a doubt.
func (l *List) end(doubt string) {
	l.Next, l.Outlook = nil, Whole
	switch {
	case l.lacksCounted():
		l.stop(fmt.Sprintf("The service counts %d rows, but its pages ended after %d.", l.total, l.skipped+l.gathered()[0]))
	case l.admission != "":
		l.Outlook, l.Reason = Unsure, "The service says in "+l.admission+" that its answer is not complete."
	case doubt != "" && !l.hasAllCounted():
		l.Outlook, l.Reason = Unsure, doubt
	case slices.ContainsFunc(l.piles.main(), (*pile).hasChangedRow):
		l.Reason = "Two rows have the same id but differ. If a row has changed between two pages, it is there twice."
	}
}
