package shellword

import (
	"os/exec"
	"strings"
	"testing"
)

func TestBashReadsTheSameWords(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	words := []string{"plain", "", "a b; echo $(id)", "it's", "~", "*", "{a,b}", "a\nb\x1b7'\\", "\xff", "日本", "#x", "!!"}
	line := Join(words)
	if strings.ContainsAny(line, "\n\x1b") {
		t.Errorf("control characters in %q", line)
	}
	out, err := exec.Command("bash", "-c", `printf '%s\0' `+line).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("bash read %q, %v; want %q", out, err, want)
	}
}
