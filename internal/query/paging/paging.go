// Package paging cuts a result into pages of whole rows that fit a token limit.
package paging

import (
	"sort"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// Page is a result whose main list holds only some of its rows.
type Page struct {
	Data    jsonx.Value
	HasList bool // if false, Data is the whole result
	Next    int  // the row offset of the next page; 0 on the last
	Rows    int  // on this page
	Total   int  // on all pages
}

// Cut returns the rows from offset on that fit in limit tokens, and at least one
// if any is left. A limit of 0 is none. The rows are those of [keypath.LargestList].
//
// tokens measures a candidate page. It is called a logarithmic number of times,
// on pages at most about twice the size of one that fits, plus one row.
func Cut(data jsonx.Value, offset, limit int, tokens func(page jsonx.Value, next int) int) Page {
	start, end := keypath.LargestList(data)
	if start == end {
		return Page{Data: data}
	}
	r := restOf(data, start, end, max(offset, 0))
	if limit <= 0 || len(r.ends) <= 1 {
		return r.page(len(r.ends))
	}
	return r.page(r.mostThatFit(func(rows int) bool {
		p := r.page(rows)
		return tokens(p.Data, p.Next) <= limit
	}))
}

// rest is the main list from the offset on.
type rest struct {
	before, after jsonx.Value // the result around the rows, brackets included
	rows          jsonx.Value
	ends          []int // where each row ends in rows
	offset, total int
}

func restOf(data jsonx.Value, listStart, listEnd, offset int) *rest {
	r := &rest{before: data[:listStart+1], after: data[listEnd-1:], offset: offset}
	list := data[listStart:listEnd]
	start, size := 1, 0
	for row := range list.Items() {
		if r.total++; r.total <= offset {
			start += len(row) + 1
			continue
		}
		r.ends = append(r.ends, size+len(row))
		size += len(row) + 1
	}
	r.rows = list[start:]
	return r
}

func (r *rest) page(rows int) Page {
	p := Page{HasList: true, Rows: rows, Total: r.total}
	p.Data = r.before + r.rows[:r.size(rows)] + r.after
	if rows < len(r.ends) {
		p.Next = r.offset + rows
	}
	return p
}

func (r *rest) size(rows int) int {
	if rows == 0 {
		return 0
	}
	return r.ends[rows-1]
}

// pointerSize is a generous bound on the bytes that lead a caller to the next page.
const pointerSize = 512

// mostThatFit doubles the page's size in bytes until it is too big, then bisects.
func (r *rest) mostThatFit(fits func(rows int) bool) int {
	all := len(r.ends)
	for good := 1; good < all; {
		try := max(good+1, sort.SearchInts(r.ends, 2*r.size(good)+1))
		if fits(try) {
			good = try
			continue
		}
		// The last page names no next one, so it can fit where a shorter one does not.
		if try < all && r.size(all) <= r.size(try)+pointerSize && fits(all) {
			break
		}
		return good + sort.Search(try-good-1, func(i int) bool { return !fits(good + 1 + i) })
	}
	return all
}
