package child

import (
	"io"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/text/redact"
)

func TestATailNeverSplitsASecretFromTheRedactor(t *testing.T) {
	const secret = "key-0123456789-end"
	var secrets redact.Secrets
	secrets.Add(secret)
	for padding := range tailBytes + 50 {
		pad := strings.Repeat("x", padding)
		for _, text := range []string{pad + secret, secret + pad, secret + "\n" + strings.ReplaceAll(pad, "xx", "x\n")} {
			var tail Tail
			_, _ = io.WriteString(&tail, text+"\nthe cause")
			got := secrets.Text(tail.Lines())
			if strings.Contains(got, "key-") || strings.Contains(got, "-end") || !strings.HasSuffix(got, "\nthe cause") || len(got) > 2*tailBytes {
				t.Fatalf("with %d bytes of padding: %q", padding, got)
			}
		}
	}
}

func TestATailKeepsTheStartOfItsOnlyLine(t *testing.T) {
	var tail Tail
	_, _ = io.WriteString(&tail, "refused: "+strings.Repeat("x", 1<<20))
	if got := tail.Lines(); !strings.HasPrefix(got, "refused: x") || len(got) > tailBytes {
		t.Errorf("got %q", got)
	}
}
