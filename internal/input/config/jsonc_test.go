package config_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
)

func TestCommentsAndCommasAreReadAsHujsonReadsThem(t *testing.T) {
	pieces := []string{"[", "[", "]", "]", "{", "}", ",", ",", `"a":`, "1", `"// /* ,]"`, `"\""`, " ", "\n", "// c ]\n", "/* , */", "/*/", "/", `"`}
	r, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for range 50_000 {
		text := "["
		for range r.IntN(7) {
			text += pieces[r.IntN(len(pieces))]
		}
		text += "]\n"
		var want jsonx.Value
		if standard, err := hujson.Standardize([]byte(text)); err == nil {
			want, _ = jsonx.Parse(standard)
			accepted++
		}
		if got, err := config.Parse("a.json", []byte(text), nil); got.JSON != want {
			t.Fatalf("%q gave %s (%v), want %s", text, got, err, want)
		}
	}
	if accepted < 5000 {
		t.Errorf("only %d texts were valid", accepted)
	}
}

func TestAJSONFileAtTheSizeLimitIsRead(t *testing.T) {
	const opening, closing = `{"a":"`, `"}`
	text := opening + strings.Repeat("[", jsonx.MaxBytes-len(opening+closing)) + closing
	if _, err := config.Parse("a.json", []byte(text), nil); err != nil {
		t.Error(err)
	}
	if _, err := config.Parse("a.json", []byte(text+" "), nil); err == nil {
		t.Error("a byte more was read too")
	}
}
