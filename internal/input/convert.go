package input

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// item is one value on its way into a field: JSON, or else a word.
type item struct {
	key  string // in a map
	word string
	json jsonx.Value
}

// assign converts a field's raw value into dst.
func (b *binder) assign(dst reflect.Value, f *Field, raw Raw, at place) {
	switch {
	case raw.JSON != "":
		b.convert(dst, f, f.Type, item{json: raw.JSON}, at)
	case f.IsRepeated() && f.isNull(raw):
	case f.IsRepeated():
		if items, ok := b.gather(f, raw, at); ok {
			b.fill(allocate(dst), f, f.Type, items, at)
		}
	case f.Counter && raw.Source >= FromLaunch && !raw.Whole:
		b.convert(dst, f, f.Type, item{word: count(raw.Words)}, at)
	default:
		b.convert(dst, f, f.Type, item{word: raw.LastWord()}, at)
	}
}

func (b *binder) parseJSON(word string, f *Field, t *Type, at place) (jsonx.Value, bool) {
	v, err := jsonx.Parse([]byte(word))
	if err != nil {
		b.refuse(at, f, item{word: word}, "must be JSON ("+err.Error()+")", "JSON")
		b.hint(LostQuotesHint(word))
		return "", false
	}
	return f.read(t, Given{JSON: v}), true
}

func (b *binder) convert(dst reflect.Value, f *Field, t *Type, in item, at place) {
	if in.json == "" {
		in.json = t.wordAsJSON(in.word)
	}
	if in.json == "null" && t.nullable {
		return
	}
	if in.json == "" && !t.IsScalar() {
		var ok bool
		if in.json, ok = b.parseJSON(in.word, f, t, at); !ok {
			return
		}
	}
	if in.json.Kind() == jsonx.String && !f.Exact && (t.IsNumber() || t.Kind == Bool) { // to be refused for its text, not its quotes
		in = item{word: in.json.Text()}
	}
	if in.json != "" && t.Kind != Any && in.json.Kind() != t.jsonKind() {
		if in.json.Kind() != jsonx.Null || dst.Kind() != reflect.Pointer {
			b.refuse(at, f, in, "must be "+article(t.jsonName()), f.expected(t))
			b.hint(quotingHint(in.json, t.jsonKind()))
		}
		return
	}
	dst, before := allocate(dst), len(b.problems)
	switch {
	case t.Kind == List || t.Kind == Map:
		b.fill(dst, f, t, children(in.json), at)
		return
	case t.Kind == Object && t.isFromSchema():
		b.objectOfSchema(dst, t, in.json, at)
	case t.Kind == Object:
		b.object(dst, t, in.json, at)
	case t.Kind == Any && t.isFromSchema():
		b.anyOfSchema(dst, f, t, in, at)
	case t.Kind == Any:
		dec := json.NewDecoder(strings.NewReader(string(in.json)))
		dec.UseNumber()
		if err := dec.Decode(dst.Addr().Interface()); err != nil {
			b.refuse(at, f, in, "must be valid ("+excerpt.Of(err.Error())+")", "JSON")
		}
	default:
		b.scalar(dst, f, t, in, at)
	}
	if len(b.problems) == before && (t.Kind == Object || t.Go.PkgPath() != "" && t.Kind != Time) {
		b.validate(dst, at)
	}
}

func (b *binder) scalar(dst reflect.Value, f *Field, t *Type, in item, at place) {
	text := f.tidy(t, in.word)
	if in.json != "" {
		if text = in.json.Text(); t.Kind == Int || t.Kind == Uint {
			text = wholeNumber(text)
		}
	}
	if t.Kind == Bytes && in.json != "" {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			b.refuse(at, f, item{word: text}, "must be base64", "base64")
			return
		}
		text = string(decoded)
	}
	in = item{word: text} // from here on the words are the same for every source
	reason := parse(dst, t, f.Layout, text)
	isValue := func(v any) bool { return reflect.DeepEqual(v, dst.Interface()) }
	if len(f.Enum) > 0 && (reason != "" || !slices.ContainsFunc(f.enumValues, isValue)) {
		b.refuse(at, f, in, "must be one of "+strings.Join(f.Enum, ", "), f.expected(t))
		b.hint(suggest.Hint(text, f.Enum))
		return
	}
	if reason != "" {
		b.refuse(at, f, in, reason, f.expected(t))
		if f.Type.Kind == Map && f.Sep != 0 && holdsFurtherEntry(text) {
			b.hint(fmt.Sprintf("Entries are separated by %q.", string(f.Sep)))
		}
		return
	}
	for _, limit := range f.Limits {
		if !limit.OnCollection() && !limit.admits(dst, text) {
			b.refuse(at, f, in, "must be "+limit.String(), limit.String())
			return
		}
	}
	if t.isFileMode() && at.source != FromDefault && isModeInDecimal(dst, text) {
		b.warn(fmt.Sprintf("%s is read as the decimal number %s. For the usual octal, write 0%[2]s.", at.label(), text))
	}
	if b.host.Remote && at.source.isCallersJSON() && t.isFile() {
		b.report(at, Problem{Message: at.label() + " names a file, which a caller on the network cannot do", Expected: "no such key"})
	}
	if f.Path && b.host.Path != nil && text != "" && text != "-" {
		dst.SetString(b.host.Path(text))
	}
}

// fill builds a list or map. An empty one stays nil, as an absent one does.
func (b *binder) fill(dst reflect.Value, f *Field, t *Type, items []item, at place) {
	before := len(b.problems)
	switch {
	case len(items) == 0:
	case t.Kind == List:
		dst.Set(reflect.MakeSlice(t.Go, len(items), len(items)))
	default:
		dst.Set(reflect.MakeMapWithSize(t.Go, len(items)))
	}
	for i := 0; i < len(items) && !b.full(); i++ {
		if t.Kind == List {
			b.convert(dst.Index(i), f, t.Elem, items[i], at.item(i))
			continue
		}
		value := reflect.New(t.Go.Elem()).Elem()
		b.convert(value, f, t.Elem, items[i], at.member(excerpt.Of(items[i].key)))
		dst.SetMapIndex(reflect.ValueOf(items[i].key).Convert(t.Go.Key()), value)
	}
	for _, limit := range f.Limits {
		if len(b.problems) == before && t == f.Type && limit.OnCollection() && !limit.admits(dst, "") {
			b.report(at, Problem{Message: at.label() + " must be " + limit.String(), Expected: limit.String(), Received: strconv.Itoa(dst.Len())})
		}
	}
	if len(b.problems) == before && t.Go.PkgPath() != "" {
		b.validate(dst, at)
	}
}

// members returns what the object v gives each field of t, and checks its other keys.
func (b *binder) members(t *Type, v jsonx.Value, at place) map[*Field]jsonx.Value {
	given := make(map[*Field]jsonx.Value, len(t.Fields))
	for key, member := range v.Members() {
		switch f := byKey(t.Fields, key); {
		case f != nil:
			given[f] = member
		case b.full():
		case t.others != nil:
			b.convert(reflect.New(t.others.Type.Go).Elem(), t.others, t.others.Type, item{json: member}, at.member(excerpt.Of(key)))
		default:
			p := unknownKey(t.Fields, at.path(), key)
			p.Message = fmt.Sprintf("%s has the unknown key %q", at.label(), p.Received)
			if meant := byRespelledKey(t.Fields, key); meant != nil {
				p.Message, p.Hint = fmt.Sprintf("%s has two spellings of the key %q", at.label(), meant.Key), "Keep one."
			}
			b.report(at.member(p.Received), p)
		}
	}
	return given
}

func (b *binder) object(dst reflect.Value, t *Type, v jsonx.Value, at place) {
	given := b.members(t, v, at)
	for _, f := range t.Fields {
		switch member := given[f]; {
		case member.Kind() != jsonx.Null:
			b.convert(f.Value(dst), f, f.Type, item{json: member}, at.member(f.Key))
		case f.HasDefault:
			b.assign(f.Value(dst), f, f.defaultRaw(), at.member(f.Key))
		case f.Required:
			b.missing(f, at.member(f.Key))
		}
	}
}

func (t *Type) jsonKind() jsonx.Kind {
	switch {
	case t.Kind == Bool:
		return jsonx.Bool
	case t.IsNumber():
		return jsonx.Number
	case t.Kind == List:
		return jsonx.Array
	case t.IsScalar():
		return jsonx.String
	}
	return jsonx.Object
}

// jsonName is t's type in JSON Schema.
func (t *Type) jsonName() string {
	if t.Kind == Int || t.Kind == Uint {
		return "integer"
	}
	return t.jsonKind().String()
}
