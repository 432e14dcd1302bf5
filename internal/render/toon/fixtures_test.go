package toon

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// The encoder fixtures of toon-format/spec 4.0 are kept outside the project.
const (
	fixtureDir   = "../../../../shared/toon-fixtures"
	fixtureCount = 173
)

type fixture struct {
	Name, Expected string
	Input          json.RawMessage
	Options        struct {
		Delimiter  string
		IndentSize int
	}
}

func readFixtures(t *testing.T) []fixture {
	files, _ := filepath.Glob(filepath.Join(fixtureDir, "*.json"))
	if len(files) == 0 && os.Getenv("INCUR_REQUIRE_ALL") != "1" {
		t.Skipf("the specification's fixtures are not in %s", fixtureDir)
	}
	var all []fixture
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var suite struct{ Tests []fixture }
		if err := json.Unmarshal(text, &suite); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		all = append(all, suite.Tests...)
	}
	if len(all) != fixtureCount {
		t.Fatalf("found %d fixtures in %s, want %d", len(all), fixtureDir, fixtureCount)
	}
	return all
}

func TestSpecificationFixtures(t *testing.T) {
	for _, f := range readFixtures(t) {
		t.Run(f.Name, func(t *testing.T) {
			v, err := jsonx.Parse(f.Input)
			if err != nil {
				t.Fatal(err)
			}
			options := Options{Indent: f.Options.IndentSize}
			if f.Options.Delimiter != "" {
				options.Delimiter = f.Options.Delimiter[0]
			}
			if got := string(options.Append(nil, v)); got != f.Expected {
				t.Errorf("%s\ngot  %q\nwant %q", v, got, f.Expected)
			}
		})
	}
}
