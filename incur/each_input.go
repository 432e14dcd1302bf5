package incur

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// This file reads and checks the rows of --each. each.go runs them.

// rowSet is the rows of a call, not yet converted.
type rowSet struct {
	rows []input.Given
	// fields are the keys that the rows' caller may give.
	fields callerFields
	// forWholeCall stands in fields for the keys that no row may hold. They are hidden, so that no error offers them.
	forWholeCall []*input.Field
}

func (a *App) newRowSet(fields callerFields) *rowSet {
	set := &rowSet{fields: callerFields{all: slices.Clone(fields.all), closed: fields.closed}}
	for i, f := range set.fields.all {
		if slices.Contains(a.flags().control(), f) {
			standIn := *f
			standIn.Hidden = true
			set.fields.all[i], set.forWholeCall = &standIn, append(set.forWholeCall, &standIn)
		}
	}
	return set
}

// maxInlineRows bounds the bytes of rows that a next command carries in one word.
const maxInlineRows = 8 << 10

// addRows gives r the rows of its JSON input, or of the file that files reads. It adds to r's problems if they are unfit.
func (r *request) addRows(a *App, fields callerFields, files *argv.Files) {
	flag := a.flags().run.each
	raw, given := r.values[flag]
	if !given {
		return
	}
	r.each = a.newRowSet(fields)
	label, rows, err := view.EachKey, slices.Collect(raw.Given.Items()), error(nil)
	if raw.Given.JSON == "" && !raw.Broken {
		label = flag.Label()
		rows, err = r.readRowsFile(files, raw.LastWord())
	}
	refuse := func(why string) {
		r.problems = append(r.problems, input.Problem{Path: view.EachKey, Message: label + " " + why, Expected: "a list of objects"})
	}
	switch {
	case r.spec.streams || r.spec.raw || r.target.isBuiltin():
		refuse("needs a command with one result, which is not built in")
	case err != nil:
		refuse(fmt.Sprintf("cannot read %q: %v", excerpt.Of(raw.LastWord()), err))
	case raw.Given.JSON != "" && raw.Given.JSON.Kind() != jsonx.Array:
		refuse(`must be a list of objects, such as [{"id":1},{"id":2}]`)
	case r.outermost().served && len(rows) > maxServedRows:
		refuse(fmt.Sprintf("has %d rows, which is over the limit of %d; make several calls", len(rows), maxServedRows))
	default:
		r.each.rows = rows
	}
}

// readRowsFile reads the file, stdin or inline JSON that source names.
func (r *request) readRowsFile(files *argv.Files, source string) (rows []input.Given, err error) {
	path, content := strings.TrimPrefix(source, "@"), []byte(source)
	if isInline := strings.HasPrefix(source, "[") || strings.HasPrefix(source, "{"); isInline {
		path = ""
	} else if content, err = files.Read("--each", path); err != nil {
		return nil, err
	}
	if rows, err = config.ParseRows(path, content); err != nil || len(rows) != 1 || !isEnvelope(rows[0].JSON, r.spec.fields) {
		return rows, err
	}
	envelope := rows[0].JSON
	switch data := envelope.Get("data"); {
	case envelope.Get("ok") != "true":
		return nil, fmt.Errorf("it is the failure of another call: %s", excerpt.Of(envelope.Get("error").Get("message").Text()))
	case data.Kind() != jsonx.Array:
		return nil, fmt.Errorf("it is the result of another call, whose data is no list but of the type %s", data.Kind())
	}
	r.warnings = append(r.warnings, doubtsAboutRows(envelope.Get("meta"))...)
	return slices.Collect(input.Given{JSON: envelope.Get("data")}.Items()), nil
}

// doubtsAboutRows returns what the call that gave the rows has said against them, in its meta.
func doubtsAboutRows(meta jsonx.Value) (warnings []string) {
	said := slices.Collect(meta.Get("warnings").Items())
	if meta.Get("more") == "true" || meta.Get("nextOffset") != "" {
		warnings = append(warnings, "The rows are only one page of a longer list.")
	} else if notice := meta.Get("notice"); notice != "" {
		said = append(said, notice)
	}
	for _, text := range said {
		warnings = append(warnings, "The call that gave the rows said: "+text.Text())
	}
	return warnings
}

// isEnvelope reports the output of another call, which is no row unless the command has a key "ok".
func isEnvelope(v jsonx.Value, fields []*input.Field) bool {
	return v.Get("ok").Kind() == jsonx.Bool && v.Get("data")+v.Get("error") != "" && !hasKey(fields, "ok")
}

// inlineRows returns the flag --each with rows as its word, unless they are too long or would be read otherwise.
func (a *App) inlineRows(s *spec, rows []input.Given) (_ argv.Replacement, fits bool) {
	var list jsonx.Builder
	size := 0
	for _, row := range rows {
		if size += len(row.JSON); size > maxInlineRows || row.Written != "" {
			return argv.Replacement{}, false
		}
		list.Add(row.JSON)
	}
	flag := a.flags().run.each
	label := flag.Label()
	if argv.Scope(s.fields).Owner(label) != nil {
		label = "--" + flag.Fallback
	}
	return argv.Replacement{Flag: flag, Words: []string{label, string(list.Array())}}, true
}

// forRow returns the request for one row of r. Its problems are those of the row's keys.
func (r *request) forRow(a *App, row input.Given) *request {
	one, own := *r, input.Values{}
	one.each, one.warnings, one.advice, one.receiver = nil, nil, "", receiver{}
	one.problems = slices.Concat(own.OfferMembers(r.each.fields.all, row), r.each.fields.refuseClosed(own))
	for _, f := range r.each.forWholeCall {
		if _, given := own[f]; given {
			one.problems = append(one.problems, input.Problem{
				Path: f.Key, Message: fmt.Sprintf("a row cannot set %q", f.Key), Expected: "no such key", Hint: "Give it once, for the whole call.",
			})
		}
	}
	one.values, one.output = r.values.WithRow(own), r.output.forRow(r.spec)
	one.repeat = func(bound input.Values, changes ...argv.Replacement) []string {
		return one.wordsAlone(a, bound, changes)
	}
	return &one
}

// wordsAlone returns the arguments that make the call of the row r by itself, with some flags changed.
func (r *request) wordsAlone(a *App, bound input.Values, changes []argv.Replacement) []string {
	shown := r.shownToCaller(bound).Over(nil)
	var changed []string
	for _, change := range changes {
		delete(shown, change.Flag)
		changed = append(changed, change.Words...)
	}
	object, words := shown.AsInput(append(slices.Clip(r.spec.args.Fields), a.flags().dryRun), keepPath)
	if asked, _ := shown.AsInput(a.viewFields(), keepPath); !asked.IsEmpty() && !hasViewKey(r.spec.fields) {
		object = object.With(view.Key, asked)
	}
	if !object.IsEmpty() {
		words = append(words, "--input-json", string(object))
	}
	return slices.Concat(a.passedOn(shown, a.sharedFlags(r.target)).words(shown, keepPath), r.target.path(), words, changed)
}

// checkRows binds every row of the batch inv, and returns what is wrong with them, by row.
// It keeps no binding, so that a row costs no more memory than its text.
func (inv *invocation) checkRows() (all []input.Problem) {
	r, taken := inv.request, map[jsonx.Value]bool{}
	for i := 0; i < len(r.each.rows) && len(all) < input.MaxProblems && inv.ctx.Err() == nil; i++ {
		row := inv.rowRequest(i)
		problems := row.problems
		if r.each.rows[i].JSON.Kind() != jsonx.Object {
			problems[0].Message = fmt.Sprintf("it must be an object of the command's keys, not %s", problems[0].Received)
		} else {
			var b binding
			b, problems = bind(inv.callState, row, inv.input.stored.values, inv.input.env, input.Host{Served: r.served, Remote: r.remote})
			problems = slices.Concat(problems, refuseStdin(r.spec.fields, b.values), refuseShared(r.spec.args, b.args, taken))
		}
		for _, p := range problems {
			p.Path, p.Message = strings.TrimSuffix(fmt.Sprintf("%s[%d].%s", view.EachKey, i, p.Path), "."), fmt.Sprintf("row %d: %s", i+1, p.Message)
			p.Err = nil // An author's own error would be shown in place of this one, which names the row.
			all = append(all, p)
		}
	}
	return all
}

// refuseShared reports a value that must differ from row to row, if it is among those taken. It adds it to them.
func refuseShared(m *input.Model, args reflect.Value, taken map[jsonx.Value]bool) []input.Problem {
	if m.OnePerRow == "" {
		return nil
	}
	key := string(m.OnePerRow)
	value := jsonx.Value(args.Bytes()).Get(key)
	if value == "" || value == "null" || !taken[value] {
		taken[value] = true
		return nil
	}
	return []input.Problem{{
		Path: key, Message: key + " is the same as in an earlier row, so the service would not do this one",
		Expected: "a value of its own", Hint: "Give each row its own " + key + ", or leave it out.",
	}}
}

// refuseStdin reports each file that is "-", since the first row would leave nothing for the others.
func refuseStdin(fields []*input.Field, values input.Values) (problems []input.Problem) {
	for _, f := range fields {
		if f.NamesStdin(values[f]) {
			problems = append(problems, input.Problem{Path: f.Key, Message: f.Label() + ` cannot be "-", because a row has no stdin`, Expected: "a file", Received: "-"})
		}
	}
	return problems
}
