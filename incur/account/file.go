package account

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/filelock"
	"github.com/incurgo/incur-go/internal/files/textedit"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// file is a JSON or YAML file that people edit too.
type file struct {
	path string
	perm fs.FileMode
	// version, unless 0, is the format's, which the file states under that key.
	version int
}

func (f file) fault(message, hint string) error {
	return &incur.Error{Code: incur.CodeConfig, Message: f.path + ": " + message, Hint: hint, Details: map[string]any{"file": f.path}}
}

// read returns the file's bytes and its content. A missing file is an empty object.
func (f file) read(ctx context.Context) (raw []byte, content jsonx.Value, err error) {
	if f.path == "" {
		return nil, "{}", nil
	}
	if raw, err = textfile.Read(ctx, f.path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, "{}", nil
	}
	if err == nil {
		content, err = f.parse(raw)
	}
	switch stated := content.Get("version"); {
	case err != nil && f.perm == private: // the parser may quote it
		return nil, "", f.fault("it cannot be read as JSON", "Fix the file, or delete it and log in again.")
	case err != nil:
		return nil, "", f.fault(err.Error(), "Fix the file.")
	case f.version != 0 && stated != "" && string(stated) != strconv.Itoa(f.version):
		return nil, "", f.fault(fmt.Sprintf("it has format %s, and this version of the tool reads format %d", excerpt.Of(string(stated)), f.version), "Upgrade the tool. The file is unchanged.")
	}
	return raw, content, nil
}

func (f file) parse(raw []byte) (jsonx.Value, error) {
	parsed, err := config.Parse(f.path, raw, nil)
	if err == nil && parsed.JSON.Kind() != jsonx.Object {
		err = errors.New("it must be an object of keys and values")
	}
	return parsed.JSON, err
}

// A change sets the value at path, or removes it if the value is empty.
type change struct {
	path  []string
	value jsonx.Value
}

// edit makes the changes that plan returns for the file's content, atomically and under its lock.
func (f file) edit(ctx context.Context, plan func(content jsonx.Value) []change) error {
	if f.path == "" {
		return &incur.Error{Code: incur.CodeConfig, Message: "there is no config directory to store it in", Hint: "Set HOME or XDG_CONFIG_HOME."}
	}
	if _, content, err := f.read(ctx); err != nil || len(plan(content)) == 0 { // so that no folder is made for nothing
		return err
	}
	_ = textfile.MakeParents(f.path, f.perm) // the write reports a failure
	unlock, err := filelock.Acquire(ctx, textfile.Target(f.path))
	if err != nil {
		return err
	}
	defer unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	textfile.RemoveLeftovers(f.path)
	raw, content, err := f.read(ctx)
	if err != nil {
		return err
	}
	changes := plan(content)
	if f.version != 0 && content.Get("version") == "" {
		changes = slices.Insert(changes, 0, change{[]string{"version"}, jsonx.Value(strconv.Itoa(f.version))})
	}
	for _, c := range changes {
		if raw, content, err = f.apply(raw, content, c); err != nil {
			return err
		}
	}
	return f.write(raw)
}

func (f file) write(raw []byte) error {
	if f.perm == private { // a file keeps its mode, which someone may have widened
		if err := os.Chmod(f.path, private); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f.fault(err.Error(), "Nothing was changed.")
		}
	}
	if err := textfile.WriteAtomic(f.path, raw, f.perm); err != nil {
		return f.fault("it cannot be written: "+errors.Unwrap(err).Error(), "Nothing was changed.")
	}
	return nil
}

// apply reads the edited text back, and refuses it unless c is all that has changed.
func (f file) apply(raw []byte, content jsonx.Value, c change) ([]byte, jsonx.Value, error) {
	text, encoding, err := textfile.Decode(raw)
	if err == nil {
		text, err = c.editText(text, config.IsJSON(f.path, text))
	}
	var edited jsonx.Value
	if raw = encoding.Encode(text); err == nil {
		edited, err = f.parse(raw)
	}
	if err != nil || canonical(edited) != canonical(c.applyTo(content)) {
		return nil, "", f.fault("it is laid out in a way that cannot be edited safely, as with an anchor or a merge", "Change "+strings.Join(c.path, ".")+" by hand.")
	}
	return raw, edited, nil
}

func (c change) editText(text []byte, isJSON bool) ([]byte, error) {
	if isJSON {
		document, err := textedit.ParseJSON(text)
		switch {
		case err != nil:
			return nil, err
		case c.value == "":
			return document.Remove(c.path), nil
		}
		return document.Set(c.path, c.value), nil
	}
	document, err := textedit.ParseYAML(text)
	switch {
	case err != nil:
		return nil, err
	case c.value == "":
		return document.Remove(c.path)
	}
	return document.Set(c.path, c.value)
}

func (c change) applyTo(object jsonx.Value) jsonx.Value {
	switch key := c.path[0]; {
	case len(c.path) > 1:
		return object.With(key, change{c.path[1:], c.value}.applyTo(object.Get(key)))
	case c.value == "":
		return object.Without(key)
	default:
		return object.With(key, c.value)
	}
}

// canonical sorts the keys of v, and writes an empty object as null, as YAML reads an empty section.
func canonical(v jsonx.Value) jsonx.Value {
	members := maps.Collect(v.Members())
	if v.Kind() != jsonx.Object {
		return v
	} else if len(members) == 0 {
		return "null"
	}
	var sorted jsonx.Builder
	for _, key := range slices.Sorted(maps.Keys(members)) {
		sorted.Set(key, canonical(members[key]))
	}
	return sorted.Object()
}

func valueAt(v jsonx.Value, path ...string) jsonx.Value {
	for _, key := range path {
		v = v.Get(key)
	}
	return v
}
