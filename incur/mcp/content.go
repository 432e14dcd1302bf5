package mcp

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// Image is a result, or a part of one, that the client shows to the model as an image.
// In JSON it is {"type":"image","mimeType":…,"data":…}, with the data in base64.
type Image struct {
	// MIMEType is as in "image/png".
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

// Link is a result, or a part of one, that points to a resource, which the client may fetch.
// In JSON it is {"type":"resource_link","uri":…,"name":…}.
type Link struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	MIMEType    string `json:"mimeType,omitempty"`
	Description string `json:"description,omitempty"`
}

const (
	imageType = "image"
	linkType  = "resource_link"
)

type (
	imageFields Image
	linkFields  Link
	typedImage  struct {
		Type string `json:"type" jsonschema:"enum=image"`
		imageFields
	}
	typedLink struct {
		Type string `json:"type" jsonschema:"enum=resource_link"`
		linkFields
	}
)

// MarshalJSON adds the type.
func (i Image) MarshalJSON() ([]byte, error) {
	return json.Marshal(typedImage{imageType, imageFields(i)})
}

// JSONSchemaAlias describes what MarshalJSON writes.
func (Image) JSONSchemaAlias() any { return typedImage{} }

// Humanize is what a person sees, as in "image/png, 12 kB".
func (i Image) Humanize() string { return i.MIMEType + ", " + output.Bytes(len(i.Data)).Humanize() }

// MarshalJSON adds the type.
func (l Link) MarshalJSON() ([]byte, error) { return json.Marshal(typedLink{linkType, linkFields(l)}) }

// JSONSchemaAlias describes what MarshalJSON writes.
func (Link) JSONSchemaAlias() any { return typedLink{} }

// declares reports whether a result's schema has a value of one of those two types in it.
func declares(schema jsonx.Value, contentType string) bool {
	return strings.Contains(string(schema), `"type":{"type":"string","enum":["`+contentType+`"]}`)
}

// attachments gathers the images and links of a result.
type attachments struct {
	takesLinks bool // older revisions of the protocol have none
	blocks     []sdk.Content
}

// takeFrom returns v without the bytes of its images.
func (a *attachments) takeFrom(v jsonx.Value) jsonx.Value {
	var b jsonx.Builder
	var image Image
	var link Link
	switch kind := v.Get("type").Text(); {
	case v.IsScalar():
		return v
	case v.Kind() == jsonx.Array:
		for item := range v.Items() {
			b.Add(a.takeFrom(item))
		}
		return b.Array()
	case kind == imageType && json.Unmarshal([]byte(v), &image) == nil && len(image.Data) > 0:
		a.blocks = append(a.blocks, &sdk.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
		return v.Without("data")
	case kind == linkType && a.takesLinks && json.Unmarshal([]byte(v), &link) == nil && link.URI != "":
		a.blocks = append(a.blocks, &sdk.ResourceLink{URI: link.URI, Name: cmp.Or(link.Name, link.URI), MIMEType: link.MIMEType, Description: link.Description})
		return v
	}
	for key, member := range v.Members() {
		b.Set(key, a.takeFrom(member))
	}
	return b.Object()
}
