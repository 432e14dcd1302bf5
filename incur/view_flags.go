package incur

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
)

// viewFlags are the built-in flags that ask for part of a result. They are also the keys of "_view".
type viewFlags struct{ fields, brief, where, sort, limit *input.Field }

func newViewFlags() viewFlags {
	return viewFlags{
		fields: newViewFlag(input.List, input.Field{Name: view.Fields, Placeholder: "path", Help: "Keep only these fields of each row, as in a,b.c."}),
		brief:  newViewFlag(input.Bool, input.Field{Name: view.Brief, Help: "Keep only a few telling fields."}),
		where:  newViewFlag(input.List, input.Field{Name: view.Where, Placeholder: "path=value", Help: "Keep the rows that match; also != < <= > >=, and ~ for contains."}),
		sort:   newViewFlag(input.List, input.Field{Name: view.Sort, Placeholder: "path", Help: "Order the rows, as in -size,name; - reverses."}),
		limit:  newViewFlag(input.Int, input.Field{Name: view.Limit, Placeholder: "n", Help: "Keep the first n rows, or the last if negative; 0 only counts."}),
	}
}

// newViewFlag makes a flag that yields its name to the author's, and is then reached as --view-NAME.
func newViewFlag(kind input.Kind, f input.Field) *input.Field {
	f.Yields, f.Fallback, f.TakesDash = true, "view-"+f.Name, true
	return input.NewFlag(kind, f)
}

// viewFields returns the view's flags, with those of the transforms.
func (a *tool) viewFields() []*input.Field {
	f := a.flags().view
	fields := []*input.Field{f.fields, f.brief, f.where, f.sort, f.limit}
	for _, t := range a.transforms {
		fields = append(fields, t.flag)
	}
	return fields
}

// offerJSON adds a call's JSON input to values. Its "_view" sets the view's flags, unless fields has that key.
func (a *tool) offerJSON(values input.Values, fields []*input.Field, object jsonx.Value) []input.Problem {
	asked := object.Get(view.Key)
	if asked == "" || hasViewKey(fields) {
		return values.OfferJSON(fields, object)
	}
	return append(values.OfferJSON(fields, object.Without(view.Key)), a.offerView(values, asked)...)
}

// offerQuery is offerJSON for a URL's query, whose "_view" is JSON text.
func (a *tool) offerQuery(values input.Values, fields []*input.Field, query map[string][]string) []input.Problem {
	texts, given := query[view.Key]
	if !given || hasViewKey(fields) {
		return input.OfferText(values, fields, query)
	}
	rest := maps.Clone(query)
	delete(rest, view.Key)
	return append(input.OfferText(values, fields, rest), a.offerView(values, jsonx.Quote(strings.Join(texts, " ")))...)
}

func hasViewKey(fields []*input.Field) bool {
	return slices.ContainsFunc(fields, func(f *input.Field) bool { return f.InJSON() && f.HasKey(view.Key) })
}

func (a *tool) offerView(values input.Values, asked jsonx.Value) []input.Problem {
	if inner, err := jsonx.Parse([]byte(asked.Text())); err == nil {
		asked = inner
	}
	if asked.Kind() == jsonx.Null || asked == `""` {
		return nil
	}
	if asked.Kind() != jsonx.Object {
		return []input.Problem{{Path: view.Key, Message: view.Key + ` must be an object, such as {"limit":3}`, Expected: "object", Received: string(asked)}}
	}
	problems := values.OfferJSON(a.viewFields(), asked)
	for i := range problems {
		problems[i].Path, problems[i].Message = view.Key+"."+problems[i].Path, problems[i].Message+" in "+view.Key
	}
	return problems
}

// readView sets the view and the transform that values ask for.
func (o *outputOptions) readView(a *tool, values input.Values, remote bool) {
	f, read := a.flags().view, input.Reader{Values: values}
	_, hasLimit := values[f.limit]
	o.view, o.transform = view.View{Brief: read.Bool(f.brief)}, nil
	o.view.Limit, o.view.HasLimit = read.Int(f.limit), hasLimit
	faults := o.view.Read(read.Strings(f.fields), read.Strings(f.where), read.Strings(f.sort))
	for _, t := range a.transforms {
		before := len(read.Problems)
		expression := read.String(t.flag)
		if raw, given := values[t.flag]; !given || raw.Broken || len(read.Problems) > before {
			continue
		}
		if err := o.setTransform(t, expression, remote); err != nil {
			faults = append(faults, view.Fault{Part: t.flag.Name, Received: expression, Message: err.Error()})
		}
	}
	o.viewProblems = append(read.Problems, viewProblems(faults)...)
}

func (o *outputOptions) setTransform(t transformFlag, expression string, remote bool) error {
	switch {
	case remote && !t.AllowRemote:
		return errors.New("this server does not offer it to callers on the network")
	case o.transform != nil:
		return errors.New("it cannot be used with another expression")
	}
	compiled, err := t.Compile(expression)
	if err == nil {
		o.transform = &compiled
	}
	return err
}

func viewProblems(faults []view.Fault) []input.Problem {
	var problems []input.Problem
	for _, f := range faults {
		problems = append(problems, input.Problem{Path: f.Part, Message: fmt.Sprintf("--%s: %s", f.Part, f.Message), Received: f.Received, Hint: f.Hint})
	}
	return problems
}
