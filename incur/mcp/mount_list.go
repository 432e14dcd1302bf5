package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

const (
	toolListVersion = 1
	// toolListLife is how long help and Tab trust a list that no call has renewed.
	toolListLife = 24 * time.Hour
	maxTools     = 10_000
)

// toolList is what a server has said of its tools, as it is cached.
type toolList struct {
	Version  int       `json:"version"`
	ListedAt time.Time `json:"listedAt"`
	// TokenDigest stands for the token or login under which it was listed, since another may be offered other tools.
	TokenDigest string `json:"tokenDigest"`
	// UsesEnvelope is set for a server that is built on this package.
	UsesEnvelope bool         `json:"usesEnvelope"`
	Tools        []remoteTool `json:"tools"`
}

type remoteTool struct {
	Name         string              `json:"name"`
	Title        string              `json:"title"`
	Description  string              `json:"description"`
	Annotations  sdk.ToolAnnotations `json:"annotations"`
	InputSchema  json.RawMessage     `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage     `json:"outputSchema,omitempty"`
}

func (l toolList) isOld() bool { return time.Since(l.ListedAt).Abs() > toolListLife }

func findTool(tools []remoteTool, name string) (remoteTool, bool) {
	if i := slices.IndexFunc(tools, func(t remoteTool) bool { return t.Name == name }); i >= 0 {
		return tools[i], true
	}
	return remoteTool{}, false
}

// fetchTools reads every page of the list. Of two tools with one name the first counts.
func (s *session) fetchTools(ctx context.Context) (toolList, error) {
	s.transcript.start()
	all, err := listAllTools(ctx, s.ClientSession)
	asSent := s.transcript.stop()
	if err != nil {
		return toolList{}, err
	}
	list, seen := toolList{Version: toolListVersion, ListedAt: time.Now()}, map[string]bool{}
	if can := s.InitializeResult().Capabilities; can != nil {
		_, list.UsesEnvelope = can.Experimental[envelopeCapability]
	}
	for _, listed := range all {
		exact := *listed
		exact.InputSchema = withAllDigits(listed.InputSchema, asSent[listed.Name].Get("inputSchema"))
		exact.OutputSchema = withAllDigits(listed.OutputSchema, asSent[listed.Name].Get("outputSchema"))
		var t remoteTool
		text, _ := json.Marshal(&exact) // it came as JSON
		if err := json.Unmarshal(text, &t); err != nil {
			return toolList{}, err
		}
		if !seen[t.Name] {
			list.Tools, seen[t.Name] = append(list.Tools, t), true
		}
	}
	return list, nil
}

// withAllDigits returns a value that the SDK has decoded, with each number that it
// has rounded as it was sent. Others keep its spelling, so that a count of 2.0 is 2.
func withAllDigits(decoded any, asSent jsonx.Value) any {
	switch v := decoded.(type) {
	case map[string]any:
		exact := maps.Clone(v)
		for key, member := range asSent.Members() {
			exact[key] = withAllDigits(v[key], member)
		}
		return exact
	case []any:
		exact := slices.Clone(v)
		if items := slices.Collect(asSent.Items()); len(items) == len(v) {
			for i, item := range items {
				exact[i] = withAllDigits(v[i], item)
			}
		}
		return exact
	case float64:
		respelled := jsonx.Value(strconv.FormatFloat(v, 'g', -1, 64))
		if sent := jsonschema.Number(asSent); sent != nil && sent.Cmp(jsonschema.Number(respelled)) != 0 {
			return json.Number(asSent)
		}
	}
	return decoded
}

// listAllTools refuses a list that would never end, which the SDK's own loop does not.
func listAllTools(ctx context.Context, session *sdk.ClientSession) ([]*sdk.Tool, error) {
	var tools []*sdk.Tool
	for cursor, seen := "", map[string]bool{}; ; {
		page, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		tools, cursor = append(tools, page.Tools...), page.NextCursor
		switch {
		case len(tools) > maxTools || len(seen) >= maxTools:
			return nil, fmt.Errorf("it lists more than the limit of %d tools or pages", maxTools)
		case cursor == "":
			return tools, nil
		case seen[cursor]:
			return nil, errors.New("it repeats a cursor, so its list would never end")
		}
		seen[cursor] = true
	}
}

// toolCache is the file that holds a server's last list. It has no path if there is no place for one.
type toolCache struct{ path, tokenDigest string }

// cacheOf names the file by a digest, because an address or argument may hold a key.
func cacheOf(env incur.Env, opts *MountOptions, who credential) toolCache {
	if env.CacheDir() == "" {
		return toolCache{}
	}
	dir := ""
	if slices.ContainsFunc(opts.Command, func(word string) bool { return !filepath.IsAbs(word) && exists(env.Path(word)) }) {
		dir = env.Dir() // the same words may start another server elsewhere
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", opts.Command, opts.Env, opts.URL, dir))
	return toolCache{
		path:        filepath.Join(env.CacheDir(), filepath.Base(env.App()), "mcp", fmt.Sprintf("%x.json", digest[:16])),
		tokenDigest: fmt.Sprintf("%x", sha256.Sum256(append(digest[:], who.holder()...))),
	}
}

// read takes a file that is damaged, of another version or for another token for none.
func (c toolCache) read() (list toolList, found bool) {
	text, err := os.ReadFile(c.path)
	found = err == nil && json.Unmarshal(text, &list) == nil && list.Version == toolListVersion && list.TokenDigest == c.tokenDigest
	return list, found
}

// write ignores a failure: without the file the server is only asked again.
func (c toolCache) write(list toolList) {
	list.TokenDigest = c.tokenDigest
	if text, err := json.Marshal(list); err == nil && c.path != "" {
		_ = textfile.WriteAtomic(c.path, text, 0o600)
	}
}
