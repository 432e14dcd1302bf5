package skills

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	manifestFile    = ".incur-skill.json"
	manifestVersion = 1
)

// manifest marks a folder as a tool's, and records what the tool wrote there.
// It is kept out of the front matter, which costs agents tokens.
//
// Later releases must read it. They may add keys; a change of meaning needs a
// new Version, which this release leaves alone.
type manifest struct {
	Version int    `json:"version"`
	Tool    string `json:"tool"`
	// Files holds the digests that each path may have. There are several only
	// during an update, so that an interrupted one is not taken for an edit.
	Files map[string][]string `json:"files"`
}

// parseManifest's errors say why the folder is not the tool's to change.
func parseManifest(text []byte, tool string) (manifest, error) {
	var m manifest
	err := json.Unmarshal(text, &m)
	switch {
	case m.Version > manifestVersion:
		return m, fmt.Errorf("it was written by a newer %s; upgrade to manage it", tool)
	case err != nil || m.Version < 1 || m.Files == nil:
		return m, errors.New("its " + manifestFile + " is damaged; delete the folder to start afresh")
	case m.Tool != tool:
		return m, fmt.Errorf("it belongs to the tool %q", m.Tool)
	}
	for path := range m.Files {
		name, isReference := strings.CutPrefix(path, referencesDir+"/")
		if path != mainFile && (!isReference || !strings.HasSuffix(name, ".md") || strings.ContainsAny(name, `/\:`)) {
			return m, fmt.Errorf("its %s lists %q, which is no file of a skill; delete the folder to start afresh", manifestFile, path)
		}
	}
	return m, nil
}

func (m manifest) encode() []byte {
	text, _ := json.MarshalIndent(m, "", "  ") // strings and lists cannot fail
	return append(text, '\n')
}

// digest ignores the line endings, which Git may convert.
func digest(text string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))))
}
