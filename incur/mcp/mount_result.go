package mcp

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// read returns a result's data: its structured content, else its text, else the list of its content.
func (t mountedTool) read(c *incur.Call, result *sdk.CallToolResult) (json.RawMessage, error) {
	var texts []string
	var others []sdk.Content
	for _, block := range result.Content {
		if text, ok := block.(*sdk.TextContent); ok {
			texts = append(texts, text.Text)
		} else {
			others = append(others, block)
		}
	}
	text := strings.Join(texts, "\n")
	structured := structuredOf(result, text)
	if t.usesEnvelope {
		var answer output.Envelope
		if jsonx.Unmarshal([]byte(cmp.Or(string(structured), text)), &answer) == nil && (answer.OK || answer.Error != nil) {
			return openEnvelope(c, answer, others)
		}
	}
	switch {
	case result.IsError:
		e := &incur.Error{Code: CodeToolFailed, Message: cmp.Or(text, t.Name+" has failed")}
		if structured != "" {
			e.Details = map[string]any{"structuredContent": structured}
		}
		return nil, e
	case structured != "":
		return json.RawMessage(withContent(structured, others)), nil
	case len(others) == 0:
		return json.RawMessage(jsonx.Quote(text)), nil
	}
	return json.Marshal(result.Content)
}

// structuredOf prefers the text where that holds the same, since the SDK has lost the order of the keys.
func structuredOf(result *sdk.CallToolResult, text string) jsonx.Value {
	if result.StructuredContent == nil {
		return ""
	}
	structured, _ := jsonx.Marshal(result.StructuredContent) // it came as JSON
	var same any
	if ordered, err := jsonx.Compact([]byte(text)); err == nil && jsonx.Unmarshal([]byte(ordered), &same) == nil {
		if sorted, _ := jsonx.Marshal(same); sorted == structured {
			return ordered
		}
	}
	return structured
}

// withContent adds, under "_content", the blocks that structured does not hold itself.
func withContent(structured jsonx.Value, blocks []sdk.Content) jsonx.Value {
	var missing jsonx.Builder
	for _, block := range blocks {
		v, _ := jsonx.Marshal(block)
		if essence := cmp.Or(v.Get("data"), v.Get("uri"), v.Get("resource").Get("uri"), v); !strings.Contains(string(structured), string(essence)) {
			missing.Add(v)
		}
	}
	if list := missing.Array(); !list.IsEmpty() && structured.Kind() == jsonx.Object {
		return structured.With("_content", list)
	}
	return structured
}

// openEnvelope returns what the command itself would have. Its next commands are another tool's, and are dropped.
func openEnvelope(c *incur.Call, answer output.Envelope, blocks []sdk.Content) (json.RawMessage, error) {
	data := jsonx.Value(answer.Data)
	for _, block := range blocks {
		if image, ok := block.(*sdk.ImageContent); ok { // whose bytes were taken out of the data
			whole, _ := jsonx.Marshal(Image{image.MIMEType, image.Data})
			data = jsonx.Value(strings.Replace(string(data), string(whole.Without("data")), string(whole), 1))
		}
	}
	isCut := strings.HasPrefix(answer.Meta.Notice, cutShort) // An older server says only that.
	incur.SetExtent(c, incur.Extent{More: answer.Meta.More || isCut, Total: answer.Meta.Total, Reason: answer.Meta.Notice})
	incur.SetUpstream(c, answer.Meta.Upstream, answer.Meta.Upstream)
	for _, text := range answer.Meta.Warnings {
		incur.Warn(c, text)
	}
	f := answer.Error
	if f == nil {
		return json.RawMessage(data), nil
	}
	e := &incur.Error{
		Code: f.Code, Message: f.Message, Hint: f.Hint, Retryable: f.Retryable, RetryAfter: time.Duration(f.RetryAfter) * time.Second,
		FieldErrors: f.FieldErrors, Details: f.Details,
	}
	if data != "" {
		e.Data = json.RawMessage(data)
	}
	return nil, e
}

// showMounted prints text as text, and says what an image or sound is instead of printing its bytes.
func showMounted(v *output.View, result json.RawMessage) {
	data, _ := jsonx.Compact(result)
	for _, only := range data.Members() {
		if data.Len() == 1 && (isContent(only) || strings.Contains(only.Text(), "\n")) {
			data = only
		}
	}
	switch {
	case data.Kind() == jsonx.String:
		v.Line("%s", strings.TrimSuffix(data.Text(), "\n"))
	case !isContent(data):
		v.Data(result)
	default:
		for block := range data.Items() {
			showBlock(v, block)
		}
	}
}

// isContent reports a list of the protocol's blocks.
func isContent(list jsonx.Value) bool {
	for block := range list.Items() {
		if !slices.Contains([]string{"text", imageType, "audio", "resource", linkType}, block.Get("type").Text()) {
			return false
		}
	}
	return list.Kind() == jsonx.Array && !list.IsEmpty()
}

func showBlock(v *output.View, block jsonx.Value) {
	block = cmp.Or(block.Get("resource"), block)
	switch encoded := cmp.Or(block.Get("data"), block.Get("blob")).Text(); {
	case block.Get("text") != "":
		v.Line("%s", strings.TrimSuffix(block.Get("text").Text(), "\n"))
	case encoded != "":
		size := output.Bytes(base64.StdEncoding.DecodedLen(len(encoded))).Humanize()
		v.Line("%s", output.Muted.Paint("["+block.Get("mimeType").Text()+", "+size+"; --json has the bytes]"))
	default:
		v.Line("%s %s", block.Get("name").Text(), output.Accent.Paint(block.Get("uri").Text()))
	}
}
