package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/textfile"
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
func fetchTools(ctx context.Context, session *sdk.ClientSession) (toolList, error) {
	list, seen, count := toolList{Version: toolListVersion, ListedAt: time.Now()}, map[string]bool{}, 0
	if can := session.InitializeResult().Capabilities; can != nil {
		_, list.UsesEnvelope = can.Experimental[envelopeCapability]
	}
	for listed, err := range session.Tools(ctx, nil) {
		if count++; err == nil && count > maxTools {
			err = fmt.Errorf("it lists more than the limit of %d tools", maxTools)
		}
		var t remoteTool
		text, _ := json.Marshal(listed) // it came as JSON
		if err = cmp.Or(err, json.Unmarshal(text, &t)); err != nil {
			return toolList{}, err
		}
		if !seen[t.Name] {
			list.Tools, seen[t.Name] = append(list.Tools, t), true
		}
	}
	return list, nil
}

// toolCache is the file that holds a server's list, or "" if there is no place for one.
type toolCache string

// cacheOf names the file by a digest, because an address or argument may hold a key.
func cacheOf(env incur.Env, opts *MountOptions) toolCache {
	if env.CacheDir() == "" {
		return ""
	}
	dir := ""
	if slices.ContainsFunc(opts.Command, func(word string) bool { return !filepath.IsAbs(word) && exists(env.Path(word)) }) {
		dir = env.Dir() // the same words may start another server elsewhere
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", opts.Command, opts.Env, opts.URL, dir))
	return toolCache(filepath.Join(env.CacheDir(), filepath.Base(env.App()), "mcp", fmt.Sprintf("%x.json", digest[:16])))
}

// read takes a file that is damaged, or of another version, for none.
func (c toolCache) read() (list toolList, found bool) {
	text, err := os.ReadFile(string(c))
	found = err == nil && json.Unmarshal(text, &list) == nil && list.Version == toolListVersion
	return list, found
}

// write ignores a failure: without the file the server is only asked again.
func (c toolCache) write(list toolList) {
	if text, err := json.Marshal(list); err == nil && c != "" {
		_ = textfile.WriteAtomic(string(c), text, 0o600)
	}
}
