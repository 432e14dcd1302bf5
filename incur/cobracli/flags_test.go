package cobracli

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/spf13/pflag"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// readBack returns what pflag makes of value for a flag of that type, whose default is not empty.
func readBack(t *testing.T, kind string, value any) (got any, isRefused bool) {
	t.Helper()
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	targets := map[string]any{
		"stringSlice":    set.StringSlice("stringSlice", []string{"default"}, ""),
		"stringArray":    set.StringArray("stringArray", []string{"default"}, ""),
		"intSlice":       set.IntSlice("intSlice", []int{1}, ""),
		"stringToString": set.StringToString("stringToString", map[string]string{"default": ""}, ""),
		"stringToInt":    set.StringToInt("stringToInt", map[string]int{"default": 1}, ""),
	}
	text, _ := jsonx.Marshal(value)
	words, err := flagWords(set.Lookup(kind), text)
	if err != nil {
		return nil, true
	}
	if err := set.Parse(words); err != nil {
		t.Errorf("%s: %v", text, err)
	}
	return reflect.ValueOf(targets[kind]).Elem().Interface(), false
}

func TestWhichValuesAFlagCanTake(t *testing.T) {
	for _, c := range []struct {
		kind      string
		value     any
		isRefused bool
	}{
		{"stringSlice", []string{}, false},
		{"stringToString", map[string]string{"a": `"b"`}, false},
		{"stringToString", map[string]string{"a=b": "c"}, true},
		{"stringToString", map[string]string{}, true},
		{"stringArray", []string{}, true},
		{"intSlice", []int{}, true},
	} {
		if got, isRefused := readBack(t, c.kind, c.value); isRefused != c.isRefused || !isRefused && !reflect.DeepEqual(got, c.value) {
			t.Errorf("%s %#v came as %#v", c.kind, c.value, got)
		}
	}
}

func TestAFlagGetsItsValueExactlyOrNotAtAll(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("a\"',= \r\n#")
	text := func() string {
		runes := make([]rune, random.IntN(5))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	for range 2000 {
		for kind, value := range map[string]any{
			"stringSlice": []string{text(), text()}, "stringArray": []string{text()},
			"stringToString": map[string]string{text(): text()}, "stringToInt": map[string]int{text(): 1},
		} {
			if got, isRefused := readBack(t, kind, value); !isRefused && !reflect.DeepEqual(got, value) {
				t.Fatalf("%s %#v came as %#v", kind, value, got)
			}
		}
	}
}
