package redact_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/text/redact"
)

func TestAStreamIsRedactedAlikeHoweverItIsSplit(t *testing.T) {
	var secrets redact.Secrets
	secrets.Add("abab", "ababc", "b c")
	pieces := []string{"a", "b", "ab", "c", " ", "\n", "+", "é"}
	r, redacted := rand.New(rand.NewPCG(5, 6)), 0
	for range 5000 {
		var text string
		for range r.IntN(16) {
			text += pieces[r.IntN(len(pieces))]
		}
		var got strings.Builder
		w := redact.NewWriter(&secrets, &got)
		for sent := 0; sent < len(text); {
			next := min(sent+1+r.IntN(4), len(text))
			_, _ = io.WriteString(w, text[sent:next])
			sent = next
			if text[sent-1] == '\n' && got.String() != secrets.Text(text[:sent]) {
				t.Fatalf("at the end of a line of %q, only %q is written", text, got.String())
			}
		}
		w.Close()
		want := secrets.Text(text)
		if got.String() != want || strings.Contains(want, "abab") || strings.Contains(want, "b c") || secrets.Text(want) != want {
			t.Fatalf("%q gave %q as a stream, and %q whole", text, got.String(), want)
		}
		redacted += strings.Count(want, redact.Mark)
	}
	if redacted < 200 {
		t.Errorf("only %d secrets were met", redacted)
	}
}

func TestASecretOfSeveralLinesIsRedactedLineByLine(t *testing.T) {
	const key = "{\n  \"key\": \"first-half\n  second-half\"\n}"
	var secrets redact.Secrets
	secrets.Add(key)
	var got strings.Builder
	w := redact.NewWriter(&secrets, &got)
	for line := range strings.Lines(key + "\n") {
		_, _ = io.WriteString(w, line)
	}
	if want := "{\n  [redacted]\n  [redacted]\n}\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
