package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"deploy", "status", "production", "dryRun", "x"}
	for word, want := range map[string][]string{
		"deplyo": {"deploy"}, "prod": {"production"}, "dry-run": {"dryRun"}, "STATUS": {"status"},
		"banana": nil, "y": nil, "": nil,
	} {
		if got := Nearest(word, names); !slices.Equal(got, want) {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
