package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/output"
)

func failure(err error) output.Envelope { return output.Envelope{Error: incur.AsError(err).Failure()} }

// maxResultDepth leaves room for the protocol's own levels under the 10,000 that
// encoding/json allows. Beyond those the SDK would send no answer at all.
const maxResultDepth = 9990

func isTooDeep(result []byte) bool {
	mayBe := bytes.Count(result, []byte("["))+bytes.Count(result, []byte("{")) > maxResultDepth
	return mayBe && jsonx.Value(result).IsDeeperThan(maxResultDepth)
}

// resultForm is how a tool's results are sent. The zero value sends the envelope, structured and as text.
type resultForm struct {
	// data is the schema that the tool has published for the envelope's data.
	data jsonx.Value
	// hasContent is set if the data may hold images and links.
	hasContent bool
}

// holdsContent reports whether data has an image or a link, which is sent beside it.
func (f resultForm) holdsContent(data jsonx.Value) bool {
	found := attachments{takesLinks: true}
	if f.hasContent {
		found.takeFrom(data)
	}
	return len(found.blocks) > 0
}

func (v *service) result(answer output.Envelope, form resultForm, revision string) (*sdk.CallToolResult, error) {
	attached := attachments{takesLinks: revision >= revisionWithLinks}
	if form.hasContent {
		answer.Data = json.RawMessage(attached.takeFrom(jsonx.Value(answer.Data)))
	}
	structured, err := encode(answer)
	if err == nil && isTooDeep(structured) {
		return v.result(failure(&incur.Error{
			Code: incur.CodeInternal, Message: fmt.Sprintf("the command has run, but its result is nested deeper than the limit of %d levels", maxResultDepth),
		}), resultForm{}, revision)
	}
	text := []byte(structured)
	if err == nil && v.opts.Format != "" && v.opts.Format != output.JSON {
		text, err = output.Marshal(structured, v.opts.Format)
	}
	if err != nil {
		return nil, err
	}
	result := &sdk.CallToolResult{
		Content: append([]sdk.Content{&sdk.TextContent{Text: string(bytes.TrimSuffix(text, []byte("\n")))}}, attached.blocks...), IsError: !answer.OK,
	}
	// Clients drop an image that has structured content beside it, and reject a failure's data of another shape than the schema's.
	hasImage := slices.ContainsFunc(attached.blocks, isImage)
	strays := !answer.OK && len(answer.Data) > 0 && !jsonschema.Fits(form.data, jsonx.Value(answer.Data))
	if !v.opts.TextOnly && !hasImage && !strays {
		result.StructuredContent = structured
	}
	return result, nil
}

func isImage(block sdk.Content) bool {
	_, is := block.(*sdk.ImageContent)
	return is
}

func encode(e output.Envelope) (json.RawMessage, error) {
	return envelope.Append(nil, e.Data, e.Error, e.Meta)
}
