package openapi

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// maxResult bounds a response that is held in memory.
const maxResult = 256 << 20

const byteOrderMark = "\uFEFF"

// answer is a success that has been read to its end.
type answer struct {
	status int
	header http.Header
	// body is empty if the service sent nothing.
	body jsonx.Value
}

// answer sends the request, and reads its answer as JSON.
func (r *request) answer() (answer, error) {
	response, err := r.send()
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	if r.entry.Method == http.MethodHead {
		return answer{response.StatusCode, response.Header, describeHead(response)}, nil
	}
	endWait := r.limitWait(response)
	content, err := r.readAll(response)
	if isEndless := endWait(); isEndless && err != nil {
		return answer{}, r.refuseEndless()
	}
	if err != nil {
		return answer{}, err
	}
	body, err := r.asJSON(response, content)
	return answer{response.StatusCode, response.Header, body}, err
}

func (r *request) readAll(response *http.Response) ([]byte, error) {
	body, err := r.content(response)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(body, maxResult+1))
	switch {
	case err != nil:
		return nil, r.brokenOff(err)
	case len(content) > maxResult:
		return nil, tooLarge("its answer", maxResult)
	}
	return content, nil
}

func describeHead(response *http.Response) jsonx.Value {
	var headers jsonx.Builder
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		if name != "Set-Cookie" {
			headers.Set(name, jsonx.Quote(strings.Join(response.Header[name], ", ")))
		}
	}
	return jsonx.Value(`{"status":`+strconv.Itoa(response.StatusCode)+`,"headers":`) + headers.Object() + "}"
}

// asJSON loses nothing of content, whatever the service has sent in place of the type that was asked for.
func (r *request) asJSON(response *http.Response, content []byte) (jsonx.Value, error) {
	sentType, askedType := response.Header.Get("Content-Type"), r.header.Get("Accept")
	text := bytes.TrimPrefix(content, []byte(byteOrderMark))
	isMeantAsText := strings.HasPrefix(sentType, "text/") && askedType != "" && !spec.IsJSONType(askedType) && askedType != "*/*"
	isMeantAsText = isMeantAsText || r.asksForText && !spec.IsJSONType(sentType)
	if len(bytes.TrimSpace(text)) == 0 && !isMeantAsText {
		if response.StatusCode == http.StatusOK && r.announcesStructure() {
			incur.Warn(r.call, "The answer is empty, though the document describes data.")
		}
		return "", nil
	}
	if v, err := jsonx.Compact(text); err == nil && !isMeantAsText && !spec.IsStreamType(sentType) {
		if !utf8.Valid(text) {
			incur.Warn(r.call, "The answer is not valid UTF-8, so some of its characters were replaced.")
		}
		return v, r.checkValue(response, v)
	}
	isText := !slices.Contains(text, 0)
	if spec.IsStreamType(sentType) || isText && !isMeantAsText && !isFileType(askedType) {
		if list, err := r.gather(response, text); list != "" || err != nil {
			return list, err
		}
	}
	if r.announcesStructure() {
		incur.Warn(r.call, "The answer is not the JSON that the document describes.")
	}
	if isText && utf8.Valid(text) {
		return jsonx.Quote(string(text)), nil
	}
	return `{"contentType":` + jsonx.Quote(sentType) + `,"base64":` + jsonx.Quote(base64.StdEncoding.EncodeToString(content)) + `}`, nil
}

// gather returns the items of a stream that came where one value was expected. It returns
// nothing for text that is no such stream, and an error for JSON that is cut or damaged.
func (r *request) gather(response *http.Response, text []byte) (jsonx.Value, error) {
	sentType := response.Header.Get("Content-Type")
	isStream, isJSON := spec.IsStreamType(sentType), spec.IsJSONType(sentType)
	if !isStream && !isJSON && (r.announcesText() || bytes.IndexAny(bytes.TrimSpace(text), "{[") != 0) {
		return "", nil
	}
	var list jsonx.Builder
	var check streamCheck
	isFirst, hasText := true, false
	for item, err := range itemsOf(bytes.NewReader(text), sentType, false, maxResult+1) {
		switch {
		case errors.Is(err, errBadJSON) && !isStream && !isJSON:
			return "", nil
		case err != nil:
			return "", r.unreadable(response, err, text)
		case item.Kind() == jsonx.String && !isStream && isFirst:
			return "", nil
		}
		list.Add(item)
		check.add(item)
		isFirst, hasText = false, hasText || item.Kind() == jsonx.String
	}
	if err := r.checkEnd(response, check); err != nil {
		return "", err
	}
	if isStream || isJSON && !hasText {
		return list.Array(), nil
	}
	return "", nil
}

// unreadable explains why an answer could not be divided into items. content is the answer, if it was kept.
func (r *request) unreadable(response *http.Response, err error, content []byte) error {
	if !errors.Is(err, errBadJSON) {
		return r.brokenOff(err)
	}
	e := r.failure(response, "", content)
	e.Message = "the service answered " + statusLine(response.StatusCode) + ", but " + err.Error()
	if r.effect() != incur.ReadOnly {
		e.Hint = unknownOutcome
	}
	return e
}

// streamTo sends the request, and passes on the items of its answer as they come. It fails if the last reports an error.
func (r *request) streamTo(send func(json.RawMessage) error) error {
	response, err := r.send()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := r.content(response)
	if err != nil {
		return err
	}
	var check streamCheck
	sentType := cmp.Or(response.Header.Get("Content-Type"), r.op.Result.Accept)
	for item, err := range itemsOf(body, sentType, r.streamsText && !spec.IsJSONType(sentType) && !spec.IsStreamType(sentType), maxItem) {
		if err != nil {
			return r.unreadable(response, err, nil)
		}
		if err := send(json.RawMessage(item)); err != nil {
			return err
		}
		check.add(item)
	}
	return r.checkEnd(response, check)
}

// copyTo sends the request, and passes its answer on as it comes.
func (r *request) copyTo(send func(output.Raw) error) error {
	response, err := r.send()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := r.content(response)
	if err != nil {
		return err
	}
	content := withProgress(r.call, "Downloading", response.ContentLength, body)
	for buffer := make([]byte, 64<<10); ; {
		n, err := content.Read(buffer)
		if n > 0 {
			if err := send(bytes.Clone(buffer[:n])); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return r.brokenOff(err)
		}
	}
}
