package surface_test

import (
	"bytes"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/describe/surface"
)

type stockArgs struct {
	Count  int32
	Weight *float32 `default:"0"`
	Force  bool
	Hosts  []netip.Addr
	Limits struct{ Wait time.Duration }
}

func shop(document []byte) []incur.Definition {
	return []incur.Definition{
		openapi.Mount("api", openapi.Options{Document: document}),
		incur.Command[stockArgs, stockArgs]{Name: "stock", Run: func(c *incur.Context[stockArgs]) (stockArgs, error) { return c.Args, nil }},
	}
}

// The first release wrote NAME-released.json for the document NAME.json. Those files must never be renewed.
func TestAManifestOfTheFirstReleaseIsStillCompared(t *testing.T) {
	read := func(name string) []byte {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for _, c := range []struct{ name, from, to, want string }{
		{"shop", "", "", ""},
		{"shop", `"last4"`, `"last"`, "!the field last4 of --payment is gone; !the output field payment.last4 is gone"},
		{"shop", `"patch"`, `"post"`, "!the request changed from PATCH /orders/{id} to POST /orders/{id}"},
		// Later releases describe this document's body and port in other words.
		{"cluster", "", "", ""},
		{"cluster", `"type": "string", "format": "int-or-string"`, `"type": "object"`, "!the output field ports[].target is no longer in the format int-or-string"},
	} {
		released, err := surface.Read(bytes.NewReader(read(c.name + "-released.json")))
		if err != nil || released.Revision != 0 {
			t.Fatal(err, released.Revision)
		}
		document := strings.Replace(string(read(c.name+".json")), c.from, c.to, 1)
		var breaks []string
		for _, change := range surface.Diff(released, manifestOf(t, incur.Options{}, shop([]byte(document))...)) {
			if change.Breaks {
				breaks = append(breaks, "!"+change.What)
			}
		}
		if got := strings.Join(breaks, "; "); got != c.want {
			t.Errorf("%s, %s to %s: %s\nwant: %s", c.name, c.from, c.to, got, c.want)
		}
	}
}
