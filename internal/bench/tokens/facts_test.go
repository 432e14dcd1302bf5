package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/bench/tokens/cloud"
)

func TestMissingFacts(t *testing.T) {
	c := &cloud.Command{Group: "g", Name: "c", Summary: "Attach a disk", NameHelp: "Name of the disk.", Flags: []cloud.Flag{
		{Name: "zone", Help: "Where it is.", Required: true},
		{Name: "mode", Help: "Use ro to share.", Enum: []string{"rw", "ro"}, Default: "rw"},
		{Name: "size", Help: "In GB.", Default: "10"},
	}}
	const help = `Attach a disk
Usage: cloud g c <name> [flags]
<name>: Name of the disk.
--zone <text>: Where it is (required)
--mode <rw|ro>: Use ro to share (default rw)
--size <int>: In GB (default 10)
`
	if missing, total := missingFacts(c, help); missing != nil || total != 14 {
		t.Errorf("complete help lacks %q of %d facts", missing, total)
	}
	for _, tt := range []struct{ old, new, want string }{
		{"Attach a disk", "", "summary"},
		{"c <name>", "c", "argument"},
		{"--zone", "--zones", "--zone"},
		{"Where it is", "Where", "--zone description"},
		{" (required)", "", "--zone required"},
		{"|ro", "", "--mode value ro"},
		{" (default rw)", "", "--mode default"},
		{"default 10", "default 100", "--size default"},
	} {
		if missing, _ := missingFacts(c, strings.Replace(help, tt.old, tt.new, 1)); !slices.Contains(missing, "g c: "+tt.want) {
			t.Errorf("with %q as %q, missing = %q, want %q", tt.old, tt.new, missing, tt.want)
		}
	}
}
