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
		`{"manifestVersion":2}`: "use a newer one",
		`{"manifestVersion":1,"groups":[],"commands":[7]}`: "not a manifest",
		`{"ok":false,"error":{"message":"offline"}}`:       "failure: offline",
	} {
		if _, err := surface.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}
