package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/paging"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/output"
)

// wholeResultsCapability is declared by a client that is no model, and so needs no pages.
const wholeResultsCapability = "incur/whole-results"

// The keys that ask for a page. A direct tool takes them in "_view".
const (
	limitKey  = "tokenLimit"
	offsetKey = "tokenOffset"
)

// viewIn returns the "_view" of a call's arguments, which some models send as a string. It is empty unless that is an object.
func viewIn(arguments jsonx.Value) jsonx.Value {
	asked, err := jsonx.Parse([]byte(arguments.Get(view.Key).Text()))
	if err != nil || asked.Kind() != jsonx.Object {
		return ""
	}
	return asked
}

// takePaging moves the keys that ask for a page from r's "_view" to r. It leaves malformed input to the binder.
func takePaging(r *incur.Request) error {
	if !bytes.Contains(r.Input, []byte(view.Key)) {
		return nil
	}
	object, _ := jsonx.Parse(r.Input)
	asked := viewIn(object)
	for key, number := range map[string]*int{limitKey: &r.TokenLimit, offsetKey: &r.TokenOffset} {
		given := asked.Get(key)
		if given == "" {
			continue
		}
		n, err := strconv.Atoi(given.Text())
		if given != "null" && (err != nil || n < 0) {
			path := view.Key + "." + key
			message := path + " must be a whole number, at least 0"
			return &incur.Error{Code: incur.CodeValidation, Message: message, FieldErrors: []output.FieldError{{Path: path, Message: message}}}
		}
		*number, asked = n, asked.Without(key)
		r.Input = json.RawMessage(object.With(view.Key, asked))
	}
	return nil
}

// pagesFor reports whether the server chooses the size of r's page.
func (v *service) pagesFor(req *sdk.CallToolRequest, t tool, r incur.Request) bool {
	can := req.ClientCapabilities()
	wantsWhole := can != nil && can.Experimental[wholeResultsCapability] != nil
	canAskForNext := v.opts.Progressive || t.described().takesView
	return v.opts.PageBytes > 0 && t.command.Effect == incur.ReadOnly && r.TokenLimit == 0 && r.TokenOffset >= 0 && canAskForNext && !wantsWhole
}

// page returns the rows of whole, the answer to r, that fit from r's offset on.
func (v *service) page(whole output.Envelope, t tool, r incur.Request) output.Envelope {
	data, limit, offset := jsonx.Value(whole.Data), v.opts.PageBytes, r.TokenOffset
	if data == "" || offset == 0 && len(data) <= limit || t.described().form.holdsContent(data) {
		return whole
	}
	pageOf := func(data jsonx.Value, next int) output.Envelope {
		e := whole
		e.Data = json.RawMessage(data)
		if next > 0 { // The command's own next steps wait for the last page, since one of them could skip rows.
			r.TokenOffset = next
			e.Meta.NextOffset, e.Meta.More = next, true
			e.Meta.CTA.Commands = []output.Suggestion{v.withCall(output.Suggestion{Description: "Next page"}, t, r)}
		}
		return e
	}
	size := func(data jsonx.Value, next int) int {
		const roomForNotice = 250
		text, _ := encode(pageOf(data, next)) // A failure is reported when the result is written.
		return len(text) + roomForNotice
	}
	// Every page repeats what is around the rows. If that is large, the rows still get half a page.
	start, end := keypath.LargestList(data)
	around := size(data[:start]+data[end:], 1)
	page := paging.Cut(data, offset, max(limit, around+limit/2), size)

	e := pageOf(page.Data, page.Next)
	e.Meta.Notice = strings.TrimSpace(e.Meta.Notice + " " + pageNotice(page, offset, len(page.Data) > limit))
	return e
}

// pageNotice says what a page holds, and how to ask for less.
func pageNotice(page paging.Page, offset int, isTooLarge bool) string {
	var sentences []string
	switch {
	case !page.HasList && offset > 0:
		sentences = append(sentences, "The result has no list to page, so it is whole.")
	case page.Rows == 0 && offset > 0:
		sentences = append(sentences, fmt.Sprintf("The offset %d is past the last of %d rows.", offset, page.Total))
	case page.Rows < page.Total:
		sentences = append(sentences, fmt.Sprintf("Rows %d to %d of %d.", offset+1, offset+page.Rows, page.Total))
	}
	if isTooLarge {
		sentences = append(sentences, "This is "+output.Bytes(len(page.Data)).Humanize()+" and cannot be split, so your client may cut it.")
	}
	if isTooLarge || page.Next > 0 {
		sentences = append(sentences, `To get less, add "`+view.Key+`" with "fields":[…], "brief":true or "where":[…].`)
	}
	return strings.Join(sentences, " ")
}
