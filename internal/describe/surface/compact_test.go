package surface_test

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// readBothForms reads a manifest of format 1, and fails unless its compact form gives the very same.
// Every comparison in this package's tests therefore holds for both forms.
func readBothForms(t *testing.T, text []byte) surface.Manifest {
	t.Helper()
	plain, err := surface.Read(strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	compact := surface.Compact(jsonx.Value(text), sha256.New())
	if again := surface.Compact(jsonx.Value(text), sha256.New()); again != compact {
		t.Fatalf("the compact form varies:\n%s\n%s", compact, again)
	}
	if m, err := surface.Read(strings.NewReader(string(compact))); err != nil || !reflect.DeepEqual(m, plain) {
		t.Fatalf("%s\nis read as %+v, %v", compact, m, err)
	}
	return plain
}

func TestTheCompactFormWritesARepeatedValueOnceAndKeepsTextThatLooksLikeAName(t *testing.T) {
	long := "@" + strings.Repeat("long ", 20)
	command := `{"name":"%s","aliases":["@","@@x","@name"],"summary":"` + long + `","output":{"title":"` + long + `","enum":[[],{},1e400]}}`
	text := `{"manifestVersion":1,"name":"@tool","groups":[],"commands":[` + fmt.Sprintf(command, "a") + "," + fmt.Sprintf(command, "b") + `]}`
	readBothForms(t, []byte(text))
	if compact := string(surface.Compact(jsonx.Value(text), sha256.New())); strings.Count(compact, long) != 1 || strings.Count(compact, "1e400") != 1 {
		t.Error(compact)
	}
}

func TestADamagedCompactManifestIsRefused(t *testing.T) {
	many := `"b":"` + strings.Repeat("x", 1<<20) + `","a":[` + strings.Repeat(`"@b",`, 600) + `0]`
	for shared, want := range map[string]string{``: `lacks the shared value "a"`, `"a":["@a"]`: "deeper than the limit", `"a":"@a"`: "deeper than the limit", many: "512 MiB"} {
		_, err := surface.Read(strings.NewReader(`{"manifestVersion":2,"groups":[],"commands":[{"output":"@a"}],"shared":{` + shared + `}}`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: %v, want %s", shared, err, want)
		}
	}
}
