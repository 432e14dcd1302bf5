package openapi

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/pages"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

const (
	doctype = "<!doctype html"
	// problemType is the type of an error's description, by RFC 9457.
	problemType = "application/problem+json"
)

// content returns the body of a success, unless that is a web page in place of the service's answer.
func (r *request) content(response *http.Response) (io.Reader, error) {
	body := bufio.NewReader(response.Body)
	start, err := peekText(body)
	if err != nil {
		return nil, r.brokenOff(err)
	}
	if !r.isWebPage(response.Header, start) || isHTMLType(r.header.Get("Accept")) {
		return body, nil
	}
	if r.allowsAnything() {
		incur.Warn(r.call, "The answer is a web page. If you expected none, check the service's address and the login.")
		return body, nil
	}
	e := r.failure(response, "the service answered "+statusLine(response.StatusCode)+", but with a web page", startOf(body))
	e.Hint = "It came from " + shownURL(response.Request.URL) + ". Check the service's address, and whether it or a proxy wants a login."
	if r.effect() != incur.ReadOnly {
		e.Hint += " The outcome is unknown. " + unknownOutcome
	}
	return nil, e
}

// peekText returns the start of a body, after any white space. It waits for
// no more than one character, or for enough of a tag to tell a web page.
func peekText(body *bufio.Reader) ([]byte, error) {
	for {
		start, err := body.Peek(body.Buffered() + 1)
		if err == nil {
			start, _ = body.Peek(body.Buffered())
		}
		start = bytes.TrimLeft(start, byteOrderMark+" \t\r\n")
		switch {
		case len(start) > 0 && start[0] != '<', len(start) >= len(doctype), errors.Is(err, io.EOF), errors.Is(err, bufio.ErrBufferFull):
			return start, nil
		case err != nil:
			return nil, err
		}
	}
}

// isWebPage goes by the body too, since many servers call everything text/html and some call a page JSON.
func (r *request) isWebPage(header http.Header, start []byte) bool {
	sent := header.Get("Content-Type")
	isFile := strings.HasPrefix(strings.ToLower(header.Get("Content-Disposition")), "attachment")
	if !bytes.HasPrefix(start, []byte("<")) || isFile {
		return false
	}
	looksLikeHTML := isHTMLType(http.DetectContentType(start))
	isWhole := hasPrefixFold(start, doctype) || hasPrefixFold(start, "<html")
	switch asked := r.header.Get("Accept"); {
	case r.op.Result.Kind == spec.Bytes:
		return isHTMLType(sent)
	case r.announcesStructure():
	case r.announcesText(), isFileType(asked), !spec.IsJSONType(asked) && !spec.IsStreamType(asked): // The text may be markup of its own.
		return isHTMLType(sent) && isWhole
	}
	return isHTMLType(sent) || looksLikeHTML || isWhole
}

func hasPrefixFold(text []byte, prefix string) bool {
	return bytes.EqualFold(text[:min(len(text), len(prefix))], []byte(prefix))
}

func isHTMLType(mediaTypes string) bool {
	mediaTypes = strings.ToLower(mediaTypes)
	return strings.Contains(mediaTypes, "text/html") || strings.Contains(mediaTypes, "application/xhtml")
}

// allowsAnything reports whether the document leaves the answer's type open. A write that names none is taken to have no answer.
func (r *request) allowsAnything() bool {
	asked := r.header.Get("Accept")
	if asked == "" && r.effect() != incur.ReadOnly && r.op.Result.Kind != spec.Bytes || r.announcesStructure() {
		return false
	}
	return asked == "" || strings.Contains(asked, "*/*") || strings.Contains(asked, "octet-stream")
}

// isFileType reports a type by which GitHub gives a file as it is, or rendered, though the type ends in +json.
func isFileType(mediaType string) bool {
	return strings.Contains(mediaType, ".raw") || strings.Contains(mediaType, ".html")
}

// resultShape returns the top level of the result's schema.
func (c *command) resultShape() jsonx.Value { return c.api.Schemas().Outline(c.op.Result.Schema, 0) }

func (c *command) announcesText() bool { return jsonschema.Type(c.resultShape()) == "string" }

// announcesStructure reports whether the call has asked for JSON that the document describes as an object or a list.
func (r *request) announcesStructure() bool {
	shape := r.resultShape()
	kind := jsonschema.Type(shape)
	asked := r.header.Get("Accept")
	isJSON := spec.IsJSONType(asked) && !isFileType(asked) || asked == "" || asked == "*/*"
	return isJSON && (kind == "object" || kind == "array" || shape.Get("properties") != "")
}

// checkValue refuses a value that only reports an error, unless the document describes such a result.
func (r *request) checkValue(response *http.Response, v jsonx.Value) error {
	if isWatchError(v) {
		return r.reportedError(response, errorIn(v))
	}
	asked := r.header.Get("Accept")
	if spec.Essence(response.Header.Get("Content-Type")) == problemType && !strings.Contains(asked, problemType) {
		return r.reportedError(response, v)
	}
	looksLikeError := "The service answered " + statusLine(response.StatusCode) + ", but the data looks like an error."
	warnIfWriteIsFlagged := func() {
		if r.effect() != incur.ReadOnly && pages.FailureFlag(v) != "" {
			incur.Warn(r.call, looksLikeError)
		}
	}
	key := errorKeyOf(v)
	if key == "" || isFileType(asked) {
		warnIfWriteIsFlagged()
		r.checkShape(v)
		return nil
	}
	isDescribed := false
	for _, form := range jsonschema.Library(nil).Forms(r.resultShape()) {
		if form.Get("properties").Get(key) != "" {
			warnIfWriteIsFlagged()
			return nil
		}
		isDescribed = isDescribed || form.Get("properties") != "" || jsonschema.Type(form) == "array"
	}
	if !isDescribed && r.effect() == incur.ReadOnly { // It may be what is stored there.
		incur.Warn(r.call, looksLikeError)
		return nil
	}
	return r.reportedError(response, v)
}

// checkShape warns of a value that holds no list, where the document describes one.
func (r *request) checkShape(v jsonx.Value) {
	if v == "null" || v.Kind() == jsonx.Array || jsonschema.Type(r.resultShape()) != "array" || !r.announcesStructure() {
		return
	}
	if _, end := keypath.LargestList(v); end == 0 {
		incur.Warn(r.call, "The answer holds no list, though the document describes one.")
	}
}

// streamCheck looks for reports of errors among the items of a stream.
type streamCheck struct {
	// last is the report that the latest item was, and earlier the first that another item followed.
	last, earlier jsonx.Value
	// trailer is the latest item if that is text, and objects came before it.
	trailer    jsonx.Value
	hasObjects bool
}

func (c *streamCheck) add(item jsonx.Value) {
	c.earlier, c.last = cmp.Or(c.earlier, c.last), errorIn(item)
	c.trailer, c.hasObjects = "", c.hasObjects || item.Kind() == jsonx.Object
	if c.hasObjects && item.Kind() == jsonx.String {
		c.trailer = item
	}
}

// checkEnd refuses a stream that has ended in an error, and warns of one that went on after an error or ends in stray text.
func (r *request) checkEnd(response *http.Response, c streamCheck) error {
	if c.last != "" {
		return r.reportedError(response, c.last)
	}
	if c.trailer != "" && spec.Essence(response.Header.Get("Content-Type")) != spec.EventsType { // A proxy may have written it.
		incur.Warn(r.call, "The stream of objects ends in a line of text, so it may be cut short: "+excerpt.Of(c.trailer.Text()))
	}
	if c.earlier != "" {
		incur.Warn(r.call, "An item before the last reports an error: "+excerpt.Of(cmp.Or(messageIn(c.earlier), string(c.earlier))))
	}
	return nil
}

func (r *request) reportedError(response *http.Response, report jsonx.Value) error {
	e := r.failure(response, "the service answered "+statusLine(response.StatusCode)+", but then reported an error", []byte(report))
	if r.effect() != incur.ReadOnly {
		e.Hint = "Part of the request may have taken effect."
	}
	return e
}

// errorIn returns the report of an error that an item of a stream is, or "".
func errorIn(item jsonx.Value) jsonx.Value {
	switch {
	case item.Get("event") == `"error"` && item.Get("data") != "" && item.Len() == 2:
		return item.Get("data")
	case isWatchError(item):
		return item.Get("object")
	case errorKeyOf(item) != "":
		return item
	}
	return ""
}

// isWatchError reports the event by which Kubernetes ends a watch that has failed. Its type comes first.
func isWatchError(v jsonx.Value) bool {
	return strings.HasPrefix(string(v), `{"type":"ERROR",`) && v.Get("object").Get("kind") == `"Status"`
}

// errorKeyOf returns the key under which v reports an error, or "" if it reports none or holds anything else.
func errorKeyOf(v jsonx.Value) (found string) {
	for key, member := range v.Members() {
		switch key {
		case "error", "errors", "errorDetail":
			isNone := member.IsEmpty() || member.Kind() == jsonx.Number || slices.Contains([]jsonx.Value{"null", "false", `""`}, member)
			if !isNone {
				found = key
			}
		case "message", "msg", "code", "type", "error_description", "request_id", "requestId":
		case "ok", "success", "data", "result":
			if member != "false" && member != "null" {
				return ""
			}
		case "status":
			if member.Kind() != jsonx.Number && member != `"error"` {
				return ""
			}
		default:
			return ""
		}
	}
	return cmp.Or(found, pages.FailureFlag(v))
}
