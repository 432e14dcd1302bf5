package account

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/busy"
	"github.com/incurgo/incur-go/internal/files/fileedit"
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

// read returns the file's content. A missing file is an empty object.
func (f file) read(ctx context.Context) (jsonx.Value, error) {
	if f.path == "" {
		return "{}", nil
	}
	raw, err := textfile.Read(ctx, f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return f.check("", err)
	}
	return f.check(f.parse(raw))
}

// check explains a failure to read the file, and refuses content in another version of the format.
func (f file) check(content jsonx.Value, err error) (jsonx.Value, error) {
	switch stated := content.Get("version"); {
	case busy.Is(err):
		return "", f.fault(err.Error(), "Close the program that has the file open, or get permission to read it.")
	case err != nil && f.perm == private: // The parser's message may quote a secret.
		return "", f.fault("it cannot be read as JSON", "Fix the file, or delete it and log in again.")
	case err != nil:
		return "", f.fault(err.Error(), "Fix the file.")
	case f.version != 0 && stated != "" && string(stated) != strconv.Itoa(f.version):
		return "", f.fault(fmt.Sprintf("it has format %s, and this version of the tool reads format %d", excerpt.Of(string(stated)), f.version), "Upgrade the tool. The file is unchanged.")
	}
	return content, nil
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

// removal returns the change that removes the value at path, if content has one.
func removal(content jsonx.Value, path ...string) []change {
	if valueAt(content, path...) == "" {
		return nil
	}
	return []change{{path: path}}
}

// edit makes the changes that plan returns for the file's content, atomically and under its lock.
func (f file) edit(ctx context.Context, plan func(content jsonx.Value) []change) error {
	if f.path == "" {
		hint := "Set HOME or XDG_CONFIG_HOME."
		if runtime.GOOS == "windows" {
			hint = "Set APPDATA."
		}
		return &incur.Error{Code: incur.CodeConfig, Message: "there is no config directory to store it in", Hint: hint}
	}
	// With nothing to change, it is no fault that the path cannot be written.
	if content, err := f.read(ctx); err != nil || len(plan(content)) == 0 {
		return err
	}
	err := fileedit.Update(ctx, f.path, f.perm, func(raw []byte) ([]byte, error) { return f.rewrite(raw, plan) })
	if cause := errors.Unwrap(err); cause != nil { // Neither a fault nor a cancellation has one.
		return f.fault("it cannot be written: "+cause.Error(), "Nothing was changed.")
	}
	return err
}

// rewrite returns raw with the changes that plan returns for it.
func (f file) rewrite(raw []byte, plan func(content jsonx.Value) []change) ([]byte, error) {
	content, err := f.check(f.parse(raw))
	if err != nil {
		return nil, err
	}
	changes := plan(content)
	if f.version != 0 && content.Get("version") == "" {
		changes = slices.Insert(changes, 0, change{[]string{"version"}, jsonx.Value(strconv.Itoa(f.version))})
	}
	for _, c := range changes {
		if raw, content, err = f.apply(raw, content, c); err != nil {
			return nil, err
		}
	}
	if f.perm == private { // A replaced file keeps its mode, which someone may have widened.
		err := busy.Retry(func() error { return os.Chmod(f.path, private) })
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return raw, nil
}

// apply reads the edited text back, and refuses it unless c is all that has changed.
func (f file) apply(raw []byte, content jsonx.Value, c change) ([]byte, jsonx.Value, error) {
	text, encoding, err := textfile.Decode(raw)
	if err == nil {
		text, err = c.editText(text, config.IsJSON(f.path, text))
	}
	var edited jsonx.Value
	if err == nil {
		raw = encoding.Encode(text)
		edited, err = f.parse(raw)
	}
	if err != nil || !c.explains(content, edited) {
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

// explains reports whether c is the only difference between two objects.
func (c change) explains(before, after jsonx.Value) bool {
	var value any = fileedit.Removed{}
	if c.value != "" {
		value = decode[any](c.value)
	}
	return fileedit.IsOnlyChange(decode[map[string]any](before), decode[map[string]any](after), c.path, value)
}

func decode[T any](v jsonx.Value) (decoded T) {
	decoder := json.NewDecoder(strings.NewReader(string(v)))
	decoder.UseNumber()
	_ = decoder.Decode(&decoded) // A Value is valid JSON.
	return decoded
}

// encode is for the package's own types, which always have a JSON form.
func encode(v any) jsonx.Value {
	text, _ := json.Marshal(v)
	value, _ := jsonx.Compact(text)
	return value
}

func valueAt(v jsonx.Value, path ...string) jsonx.Value {
	for _, key := range path {
		v = v.Get(key)
	}
	return v
}

// withValue returns v with value at path.
func withValue(v jsonx.Value, path []string, value jsonx.Value) jsonx.Value {
	if len(path) == 0 {
		return value
	}
	return v.With(path[0], withValue(v.Get(path[0]), path[1:], value))
}
