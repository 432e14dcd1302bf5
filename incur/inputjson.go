package incur

import (
	"io"
	"os"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/textfile"
)

// offerJSON adds JSON input to the call's values, and returns it compacted.
func (inv *invocation) offerJSON(text []byte) (jsonx.Value, error) {
	object, err := jsonx.Parse(text)
	if err != nil {
		return "", inv.unreadableInput(err)
	}
	inv.problems = append(inv.problems, inv.values.OfferJSON(inv.jsonFields(), object)...)
	return object, nil
}

// unreadableInput refuses the call at once: every argument would seem to be missing.
func (inv *invocation) unreadableInput(err error) error {
	inv.problems = append(inv.problems, input.Problem{Message: "the JSON input cannot be read: " + err.Error(), Expected: "one JSON object",
		Hint: "Give one strict JSON object, with no comments or trailing commas."})
	return inv.refusal("")
}

// offerInputJSON reads --input-json. Only the command line may name a file.
func (c *cli) offerInputJSON() error {
	source := c.flags.InputJSON
	if source == "" {
		return nil
	}
	text, err := []byte(source), error(nil)
	if path, ok := strings.CutPrefix(source, "@"); ok {
		text, err = readFile(c.call.Env.Path(path))
	} else if source == "-" {
		text, err = readLimited(term.Interruptible(c.ctx, c.process.Stdin))
	}
	if why := interruption(c.ctx); why != nil {
		return why
	}
	if err == nil {
		text, _, err = textfile.Decode(text)
	}
	if err != nil {
		return c.unreadableInput(err)
	}
	if string(text) == source && !strings.ContainsAny(source, "{[\"") {
		c.problems = append(c.problems, input.Problem{
			Message: "--input-json needs a JSON object, @file or -", Expected: "one JSON object", Received: source,
			Hint: "To read a file, write @" + source + ".",
		})
		return c.refusal("")
	}
	object, err := c.offerJSON(text)
	if source == "-" { // stdin cannot be read again, so a next command carries the input itself
		inline := argv.Replacement{Flag: c.app.builtins().cli.Named("input-json"), Words: []string{"--input-json", string(object)}}
		c.repeat = func(changes ...argv.Replacement) []string {
			return c.line.With(append([]argv.Replacement{inline}, changes...)...)
		}
	}
	return err
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readLimited(file)
}

func readLimited(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, jsonx.MaxBytes+1))
	if len(text) > jsonx.MaxBytes {
		return nil, jsonx.ErrTooLarge
	}
	return text, err
}
