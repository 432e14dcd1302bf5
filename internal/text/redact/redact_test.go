package redact_test

import (
	"html"
	"io"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/redact"
)

func TestAStreamIsRedactedAlikeHoweverItIsSplit(t *testing.T) {
	var secrets redact.Secrets
	secrets.Add("abab", "ababc", "b c")
	pieces := []string{"a", "b", "ab", "c", " ", "\n", "+", "é", "…", "b&#32", ";c", "%", "20c"}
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

func TestASecretIsRedactedHoweverItIsEscapedAndWhereverItIsCut(t *testing.T) {
	const secret = `key7/a+b=c&amp;"é"<d>%41'9`
	var secrets redact.Secrets
	secrets.Add(secret)
	for _, echo := range []string{
		secret, html.EscapeString(secret), url.PathEscape(secret), url.User(secret).String(), strings.ToLower(url.QueryEscape(secret)),
		`key7&#x2F;a&#43;b&equals;c&amp;amp;&quot;&eacute;&quot;&lt;d&gt;%41&#039;9`,
		`key7\/a\u002Bb=c\u0026amp;\"\u00e9\"\u003cd\u003e%41\u00279`,
	} {
		for kept := len("key7"); kept <= len(echo); kept++ {
			want := "bad: " + redact.Mark + excerpt.Mark
			if got := secrets.Text(excerpt.UpTo(len("bad: ")+kept, "bad: "+echo+" was sent")); got != want {
				t.Errorf("%s, cut after %d bytes, gave %s", echo, kept, got)
			}
		}
		var got strings.Builder
		w := redact.NewWriter(&secrets, &got)
		for _, b := range []byte(echo + " 50%") {
			_, _ = w.Write([]byte{b})
		}
		if want := redact.Mark + " 50%"; got.String() != want {
			t.Errorf("%s, byte by byte, gave %s", echo, got.String())
		}
	}
	if text := "a key… or key7 alone"; secrets.Text(text) != text {
		t.Errorf("ordinary words became %s", secrets.Text(text))
	}
}
