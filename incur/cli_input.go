package incur

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// This file reads the input that a command line holds in files and on stdin. No other front end may name a file.

func (c *callState) files(stdin io.Reader) *argv.Files {
	return &argv.Files{Context: c.ctx, Path: c.env.Path, Stdin: stdin}
}

// addFiles adds to r the files that the line names, and its --input-json. Its error refuses input that cannot be read.
func (c *cli) addFiles(r *request, line *parsedLine) error {
	fields := r.spec.fields
	if line.target.isBuiltin() { // it passes the global flags on
		fields = append(c.app.root.globalFields(), fields...)
	}
	files := c.files(term.Interruptible(c.ctx, c.process.Stdin))
	files.Expand(r.values, fields, c.app.flags().fromFile)
	r.problems, r.warnings = append(r.problems, files.Problems...), files.Warnings
	err := c.addInputJSON(r, line, files)
	r.addRows(c.app, callerFields{all: c.app.jsonFields(r.spec)}, files)
	if each := c.app.flags().run.each; r.each != nil && r.values[each].LastWord() == "-" {
		if inline, fits := c.app.inlineRows(r.spec, r.each.rows); fits {
			r.carry(inline)
		}
	}
	if why := interruption(c.ctx); why != nil && (err != nil || len(r.problems) > 0) {
		return why
	}
	return err
}

func (c *cli) addInputJSON(r *request, line *parsedLine, files *argv.Files) error {
	source, flag := line.flags.inputJSON, c.app.flags().inputJSON
	if source == "" {
		return nil
	}
	object, inline, problem := readInputJSON(source, files)
	if problem != nil {
		return c.app.refusal(r, append(r.problems, *problem), "")
	}
	r.problems = append(r.problems, c.app.offerJSON(r.values, c.app.jsonFields(r.spec), object)...)
	if object.JSON.Get(view.Key) != "" {
		r.output.readView(c.app, r.values, false)
	}
	if inline != "" {
		r.carry(argv.Replacement{Flag: flag, Words: []string{flag.Label(), inline}})
	}
	return nil
}

// carry has a next command hold what r has read from stdin, unless that command changes the flag itself.
func (r *request) carry(read argv.Replacement) {
	repeat := r.repeat
	r.repeat = func(bound input.Values, changes ...argv.Replacement) []string {
		if slices.ContainsFunc(changes, func(change argv.Replacement) bool { return change.Flag == read.Flag }) {
			return repeat(bound, changes...)
		}
		return repeat(bound, append([]argv.Replacement{read}, changes...)...)
	}
}

// readInputJSON returns the value that source holds or names. Stdin cannot be read
// again, so for that it also returns a word with which a next command can carry the value.
func readInputJSON(source string, files *argv.Files) (object input.Given, inline string, problem *input.Problem) {
	path, isFile := strings.CutPrefix(source, "@")
	if !isFile && source != "-" {
		object, problem = readInlineJSON(source)
		return object, "", problem
	}
	content, err := files.Read("--input-json", path)
	if err == nil {
		object, err = config.ParseDocument(path, content)
	}
	switch {
	case err != nil:
		if path != "-" {
			err = fmt.Errorf("%s: %w", excerpt.Of(path), err)
		}
		p := unreadableInput(err)
		p.Hint = "Give one object, in JSON or YAML."
		return object, "", &p
	case path != "-":
		return object, "", nil
	case object.Written == "":
		return object, string(object.JSON), nil
	}
	// YAML stays YAML, since a flag may take one of its numbers as text.
	text, _, _ := textfile.Decode(content)  // ParseDocument has decoded it once
	return object, "\n" + string(text), nil // a word that began with --- could be taken for a flag
}

// readInlineJSON reads strict JSON, or an object in YAML's block style.
func readInlineJSON(source string) (input.Given, *input.Problem) {
	text, _, err := textfile.Decode([]byte(source))
	if err != nil {
		return input.Given{}, new(unreadableInput(err))
	}
	object, err := jsonx.Parse(text)
	if err == nil && strings.ContainsAny(source, `{["`) {
		return input.Given{JSON: object}, nil
	}
	if given, err := config.ParseDocument("", text); err == nil && given.Written.Kind() == jsonx.Object && !strings.HasPrefix(source, "'") {
		return given, nil
	}
	if !strings.ContainsAny(source, `{["`) {
		return input.Given{}, &input.Problem{
			Message: "--input-json needs a JSON object, @file or -", Expected: "one JSON object", Received: source,
			Hint: "To read a file, write " + shellword.Join([]string{"@" + excerpt.Of(source)}),
		}
	}
	p := unreadableInput(err)
	if lost := input.LostQuotesHint(source); lost != "" {
		p.Hint = lost + " Send the JSON on stdin, with --input-json -"
	}
	return input.Given{}, &p
}
