package openapi

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// maxResult bounds a response that is held in memory.
const maxResult = 256 << 20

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
	content, err := io.ReadAll(io.LimitReader(response.Body, maxResult+1))
	if err == nil && len(content) > maxResult {
		err = tooLarge("its answer", maxResult)
	}
	if err != nil {
		return answer{}, r.brokenOff(err)
	}
	return answer{response.StatusCode, response.Header, asJSON(content, response.Header.Get("Content-Type"), r.op.Result.Accept)}, nil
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
func asJSON(content []byte, sentType, askedType string) jsonx.Value {
	text := bytes.TrimPrefix(content, []byte("\uFEFF"))
	isMeantAsText := strings.HasPrefix(sentType, "text/") && askedType != "" && !spec.IsJSONType(askedType) && askedType != "*/*"
	if len(bytes.TrimSpace(text)) == 0 && !isMeantAsText {
		return ""
	}
	if v, err := jsonx.Compact(text); err == nil && !isMeantAsText && !spec.IsStreamType(sentType) {
		return v
	}
	if spec.IsStreamType(sentType) || spec.IsJSONType(sentType) {
		if list, ok := gather(text, sentType); ok {
			return list
		}
	}
	if utf8.Valid(text) && !slices.Contains(text, 0) {
		return jsonx.Quote(string(text))
	}
	return `{"contentType":` + jsonx.Quote(sentType) + `,"base64":` + jsonx.Quote(base64.StdEncoding.EncodeToString(content)) + `}`
}

// gather returns the items of a stream that came where one value was expected.
func gather(text []byte, contentType string) (jsonx.Value, bool) {
	var list jsonx.Builder
	for item, err := range itemsOf(bytes.NewReader(text), contentType) {
		if err != nil || item.Kind() == jsonx.String && !spec.IsStreamType(contentType) {
			return "", false
		}
		list.Add(item)
	}
	return list.Array(), true
}

// copyTo sends the request, and passes its answer on as it comes.
func (r *request) copyTo(send func(output.Raw) error) error {
	response, err := r.send()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content := withProgress(r.call, "Downloading", response.ContentLength, response.Body)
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
