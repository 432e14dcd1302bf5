package argv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// Files reads the files that one command line names. No other source of input has
// a way to it, so neither a server's caller, a variable nor a config file can name one.
type Files struct {
	Context context.Context
	// Path resolves a path as it was typed.
	Path func(string) string
	// Stdin is read for the path "-". If it is nil, that path is refused.
	Stdin io.Reader
	// OpensNone is for checking a line that is not run. A value in a file then counts as given, and is not checked.
	OpensNone bool

	// Problems and Warnings are what Expand has found.
	Problems []input.Problem
	Warnings []string

	stdinTakenBy string
}

var errNotOpened = errors.New("not opened")

// Read returns the content of a file, or of stdin for "-", on behalf of flag.
func (r *Files) Read(flag, path string) ([]byte, error) {
	switch {
	case path == "":
		return nil, errors.New("the file's name is missing")
	case r.OpensNone:
		return nil, errNotOpened
	case path != "-":
		content, err := textfile.Read(r.Context, r.Path(path))
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok { // The caller names the file, as it was typed.
			err = pathErr.Err
		}
		return content, err
	case r.Stdin == nil:
		return nil, errors.New("stdin cannot be read before the commands have loaded; name a file")
	case r.stdinTakenBy != "":
		return nil, errors.New(r.stdinTakenBy + " reads it already; name a file for one of them")
	}
	r.stdinTakenBy = flag
	return textfile.ReadAll(r.Stdin)
}

// isRegular reports whether path names a file that can be read again.
func (r *Files) isRegular(path string) bool {
	if path == "-" || r.OpensNone {
		return false
	}
	info, err := os.Stat(r.Path(path))
	return err == nil && info.Mode().IsRegular()
}

// Expand puts the files' content into the values of fields: that of each @file
// where JSON is taken, and that of each KEY=PATH of the flag fromFile.
func (r *Files) Expand(values input.Values, fields []*input.Field, fromFile *input.Field) {
	for _, f := range fields {
		if raw, given := values[f]; given && raw.Source == input.FromArgv && !raw.Broken {
			values[f] = r.withDocuments(f, raw)
		}
	}
	if !values[fromFile].Broken {
		r.addTexts(values, fields, fromFile)
	}
}

func (r *Files) refuse(f *input.Field, path string, err error) {
	if errors.Is(err, errNotOpened) {
		return
	}
	name := fmt.Sprintf("the file %q", excerpt.Of(path))
	if path == "-" {
		name = "stdin"
	}
	r.Problems = append(r.Problems, input.Problem{
		Path: f.Key, Source: input.FromArgv, Message: fmt.Sprintf("%s cannot take %s: %v", f.Label(), name, err),
		Expected: f.Expected(), Received: path,
	})
}

// withDocuments returns raw with JSON in the place of each @file.
func (r *Files) withDocuments(f *input.Field, raw input.Raw) input.Raw {
	if raw.Under != nil {
		raw.Under = new(r.withDocuments(f, *raw.Under))
		raw.Broken = raw.Under.Broken
	}
	raw.Parts, raw.Words = slices.Clone(raw.Parts), slices.Clone(raw.Words)
	for i, part := range raw.Parts {
		raw.Parts[i].Raw = r.withDocuments(part.Field, part.Raw)
		raw.Broken = raw.Broken || raw.Parts[i].Broken
	}
	var named []input.FileWord
	for i, word := range raw.Words {
		path, isMarked := strings.CutPrefix(word, "@")
		switch {
		case !isMarked || f.Type.Kind == input.Map && strings.Contains(word, "="): // @type=x is an entry
		case f.TakesJSON():
			document, err := r.document(f, path)
			if raw.Words[i] = string(document); err != nil {
				raw.Broken = true
				r.refuse(f, path, err)
			} else if r.isRegular(path) {
				named = append(named, input.FileWord{Lead: f.Label() + "=@", Path: path})
			}
		case f.TakesText() && f.Passthrough == input.NoPassthrough && !f.Positional && r.isRegular(path):
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s is the text %q. For that file's content, write --from-file %s",
				f.Label(), excerpt.Of(word), shellword.Join([]string{f.Name + "=" + excerpt.Of(path)})))
		}
	}
	if len(named) == len(raw.Words) {
		raw.Files = named
	}
	return raw
}

func (r *Files) document(f *input.Field, path string) (jsonx.Value, error) {
	content, err := r.Read(f.Label(), path)
	if err != nil {
		return "", err
	}
	given, err := config.ParseDocument(path, content)
	if err != nil {
		return "", err
	}
	isObject := given.JSON.Kind() == jsonx.Object
	if kind := f.Type.Kind; given.JSON.IsScalar() && kind != input.Any || !isObject && (kind == input.Map || kind == input.Object) {
		return "", fmt.Errorf("it holds a JSON %s, but the flag takes: %s", given.JSON.Kind(), f.TypeName())
	}
	if document := f.Read(given); document != "" {
		return document, nil
	}
	return given.JSON, nil
}

// addTexts gives each KEY of fromFile the text of its PATH. A list gets one item for each file.
func (r *Files) addTexts(values input.Values, fields []*input.Field, fromFile *input.Field) {
	var targets []*input.Field
	paths := map[string][]string{}
	for _, word := range values[fromFile].Words {
		f, path, problem := textTarget(fields, word)
		if problem != nil {
			problem.Path, problem.Source, problem.Received = fromFile.Key, input.FromArgv, word
			r.Problems = append(r.Problems, *problem)
			continue
		}
		if paths[f.Label()] == nil {
			targets = append(targets, f)
		}
		paths[f.Label()] = append(paths[f.Label()], path)
	}
	for _, f := range targets {
		raw := r.texts(f, paths[f.Label()], "--"+fromFile.Fallback)
		held, given := values[f.Whole()]
		isPart := f.Whole() != f
		if given && !isPart || slices.ContainsFunc(held.Parts, func(p input.Part) bool { return p.Field.Name == f.Name }) {
			r.Problems = append(r.Problems, input.Problem{
				Path: f.Key, Source: input.FromArgv, Message: f.Label() + " has both a value and a file", Expected: "one of the two", Hint: "Keep one.",
			})
		}
		if isPart {
			values.AddPart(f, raw)
		} else {
			values[f] = raw
		}
	}
}

func (r *Files) texts(f *input.Field, paths []string, flag string) input.Raw {
	raw := input.Raw{Source: input.FromArgv}
	var items jsonx.Builder
	for _, path := range paths {
		content, err := r.Read(f.Label(), path)
		if r.isRegular(path) {
			raw.Files = append(raw.Files, input.FileWord{Lead: flag + "=" + f.Name + "=", Path: path})
		} else if err == nil && len(content) == 0 { // whatever should have fed the pipe has likely failed
			err = errors.New("it is empty")
		}
		if err == nil {
			raw.JSON, err = f.FromFile(content)
		}
		if err != nil {
			r.refuse(f, path, err)
			return input.Raw{Source: input.FromArgv, Broken: true}
		}
		items.Add(raw.JSON)
	}
	if f.Type.Kind == input.List {
		raw.JSON = items.Array()
	}
	if len(raw.Files) < len(paths) {
		raw.Files = nil
	}
	return raw
}

// textTarget returns the flag, argument or part that KEY=PATH names, and the path.
func textTarget(fields []*input.Field, word string) (f *input.Field, path string, problem *input.Problem) {
	key, path, found := strings.Cut(word, "=")
	if !found {
		return nil, "", &input.Problem{
			Message: fmt.Sprintf("--from-file must be KEY=PATH, not %q", excerpt.Of(word)), Expected: "KEY=PATH",
			Hint: "KEY is the name of a flag or argument, or of a part such as data.config.yaml.",
		}
	}
	key = strings.TrimPrefix(key, "--")
	f, problem = fieldNamed(fields, key)
	if problem != nil || f.TakesText() {
		return f, path, problem
	}
	problem = &input.Problem{Message: "--from-file gives text, which " + f.Label() + " does not take", Expected: "a flag that takes text"}
	switch {
	case f.Path:
		problem.Hint = "Give it the path itself."
	case f.Type.Kind == input.Map:
		problem.Hint = fmt.Sprintf("For one entry, write --from-file %s.KEY=PATH. For all, write %s @PATH.", f.Name, f.Label())
	case f.TakesJSON():
		problem.Hint = "For JSON or YAML, write " + shellword.Join([]string{f.Label(), "@" + excerpt.Of(path)})
	}
	return nil, "", problem
}

func fieldNamed(fields []*input.Field, key string) (*input.Field, *input.Problem) {
	var known []string
	for _, f := range fields {
		switch {
		case !f.IsFlag() && !f.Positional:
		case f.Name == key || f.HasKey(key) || slices.Contains(f.Aliases, key):
			return f, nil
		case !f.Hidden:
			known = append(known, f.Name)
		}
	}
	if whole, path := input.CutWhole(fields, key); whole != nil {
		return whole.Part(path)
	}
	p := &input.Problem{Message: fmt.Sprintf("--from-file has the key %q, which names no flag or argument", excerpt.Of(key)), Expected: input.OneOf(known, "no keys")}
	if near := nearPart("--"+key, fields); input.SecretAdvice(fields, key) != "" {
		p.Hint = input.SecretAdvice(fields, key)
	} else if p.Hint = suggest.Hint(key, known); near != "" {
		p.Hint = "Did you mean " + near[len("--"):] + "?"
	}
	return nil, p
}
