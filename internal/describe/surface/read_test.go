package surface_test

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/describe/surface"
)

const smallest = `{"manifestVersion":1,"name":"tool","groups":[],"commands":[],"later":true}`

func TestReadTakesAnyOrdinaryFile(t *testing.T) {
	for name, text := range map[string]string{
		"bare":                   smallest,
		"in an envelope":         `{"ok":true,"data":` + smallest + "}\n",
		"BOM, CRLF and comments": "\uFEFF// released\r\n" + smallest + "\r\n",
		"long, in UTF-16":        "\xff\xfe" + strings.Join(strings.Split("\r\n"+smallest+strings.Repeat(" ", 1<<20), ""), "\x00") + "\x00",
		"UTF-16":                 "\xff\xfe" + strings.Join(strings.Split(smallest, ""), "\x00") + "\x00",
	} {
		if m, err := surface.Read(strings.NewReader(text)); err != nil || m.Name != "tool" {
			t.Errorf("%s: %+v, %v", name, m, err)
		}
	}
}

func TestReadRefusesWhatWouldGiveAFalseVerdict(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "empty",
		smallest[:30]:           "not JSON",
		`{"name":"tool"}`:       "not a manifest",
		`{"manifestVersion":1}`: "not a whole manifest",
		strings.Replace(smallest, "true", strings.Repeat("[", 1001)+strings.Repeat("]", 1001), 1): "deeper than the limit",
		`{"manifestVersion":3}`:                            "use a newer one",
		`{"manifestVersion":1,"groups":[],"commands":[7]}`: "not a manifest",
		`{"ok":false,"error":{"message":"offline"}}`:       "failure: offline",
	} {
		if _, err := surface.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v, want %s", text, err, want)
		}
	}
}

// endless repeats one byte, and counts how many it has given.
type endless struct {
	repeated byte
	given    int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.repeated
	}
	e.given += len(p)
	return len(p), nil
}

func TestReadRefusesWhatHasNoEnd(t *testing.T) {
	for _, c := range []struct {
		repeated byte
		atMost   int
		want     string
	}{
		{0, 1 << 16, "not a manifest"},
		{'y', 1 << 16, "not a manifest"},
		{'{', 514 << 20, "over the limit of 512 MiB"},
	} {
		source := &endless{repeated: c.repeated}
		if _, err := surface.Read(source); err == nil || !strings.Contains(err.Error(), c.want) || source.given > c.atMost {
			t.Errorf("%q: %v, after %d bytes", c.repeated, err, source.given)
		}
	}
}
