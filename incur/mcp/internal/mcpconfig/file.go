package mcpconfig

import (
	"strings"

	"github.com/incurgo/incur-go/internal/files/fileedit"
	"github.com/incurgo/incur-go/internal/files/textedit"
	"github.com/incurgo/incur-go/internal/files/textfile"
)

// Entry says how a client starts a server.
type Entry struct {
	Command string // empty in an entry for a remote server
	Args    []string
}

// File is one client's configuration for one scope. Get one from [Client.File].
type File struct {
	Path string

	client Client
	scope  Scope
	// locked is the content during [File.Edit].
	locked *[]byte
}

// Client returns whose file it is.
func (f File) Client() Client { return f.client }

// Read returns the entry under name. A missing or empty file has no entries.
func (f File) Read(name string) (entry Entry, found bool, err error) {
	s, err := f.load(name)
	if err != nil || s.entry == nil {
		return Entry{}, false, err
	}
	return *s.entry, true, nil
}

// A snapshot is a file as it was read, with the entry of interest picked out.
type snapshot struct {
	raw    []byte
	isNew  bool // missing, or nothing but white space
	enc    textfile.Encoding
	doc    document
	path   []string       // of the entry
	entry  *Entry         // nil if there is none
	fields map[string]any // all of the entry's keys
}

func (f File) load(name string) (*snapshot, error) {
	raw, err := f.content()
	if err != nil {
		return nil, err
	}
	text, enc, err := textfile.Decode(raw)
	if err != nil {
		return nil, f.blame(err)
	}
	s := &snapshot{raw: raw, enc: enc, path: []string{f.client.key, name}}
	if textedit.IsSpace(text) {
		s.isNew, s.enc, text = true, textfile.UTF8, nil
	}
	if s.doc, err = f.parse(text, s.path); err != nil {
		return nil, f.blame(err)
	}
	if err := s.findEntry(f.client); err != nil {
		return nil, f.blame(err)
	}
	return s, nil
}

func (f File) content() ([]byte, error) {
	if f.locked != nil {
		return *f.locked, nil
	}
	return fileedit.Read(f.Path)
}

func (f File) parse(text []byte, entryPath []string) (document, error) {
	if f.client.toml {
		return parseTOML(text)
	}
	return parseJSON(text, entryPath)
}

// findEntry checks the shape of the entry and of what leads to it. Other
// entries are not ours to judge.
func (s *snapshot) findEntry(c Client) error {
	object, kind := s.doc.data(), "an object"
	if c.toml {
		kind = "a table"
	}
	for i, key := range s.path {
		value, ok := object[key]
		if !ok {
			return nil
		}
		if object, ok = value.(map[string]any); !ok {
			return s.wrongShape(s.path[:i+1], kind)
		}
	}
	s.entry, s.fields = &Entry{}, object

	if value, ok := object["command"]; ok && c.isOpenCode {
		words, ok := stringList(value)
		if !ok || len(words) == 0 {
			return s.wrongShape(s.fieldPath("command"), "a list of strings")
		}
		s.entry.Command, s.entry.Args = words[0], words[1:]
		return nil
	} else if ok {
		if s.entry.Command, ok = value.(string); !ok {
			return s.wrongShape(s.fieldPath("command"), "a string")
		}
	}
	if value, ok := object["args"]; ok {
		if s.entry.Args, ok = stringList(value); !ok {
			return s.wrongShape(s.fieldPath("args"), "a list of strings")
		}
	}
	return nil
}

func (s *snapshot) fieldPath(key string) []string {
	return []string{s.path[0], s.path[1], key}
}

func (s *snapshot) wrongShape(path []string, want string) error {
	return &Error{
		Line:    s.doc.line(path),
		Problem: strings.Join(path, ".") + " is not " + want,
		Fix:     "make it one, or delete it",
	}
}

func stringList(value any) (list []string, ok bool) {
	items, ok := value.([]any)
	for _, item := range items {
		s, isString := item.(string)
		if !isString {
			return nil, false
		}
		list = append(list, s)
	}
	return list, ok
}
