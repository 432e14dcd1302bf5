package e2e

import (
	"encoding/json"
	"strings"
)

// Conform runs a command with JSON input, and has an independent validator
// check that input and the data that comes back against the command's --schema.
func (p Program) Conform(command, input string) {
	p.t.Helper()
	var described struct {
		Data struct{ Input, Output json.RawMessage }
	}
	if err := json.Unmarshal([]byte(p.Pipe(append(strings.Fields(command), "--schema")...).Stdout), &described); err != nil {
		p.t.Fatal(err)
	}
	if err := Schema(p.t, described.Data.Input)(input); err != nil {
		p.t.Errorf("%s: the input %s: %v", command, input, err)
	}
	r := p.Pipe(append(strings.Fields(command), "--input-json", input)...)
	checked := 0
	for line := range strings.Lines(r.Stdout) {
		var record struct{ Data json.RawMessage }
		if json.Unmarshal([]byte(line), &record) == nil && record.Data != nil {
			checked++
			if err := Schema(p.t, described.Data.Output)(string(record.Data)); err != nil {
				p.t.Errorf("%s: the output %s: %v", command, record.Data, err)
			}
		}
	}
	if r.Exit != 0 || checked == 0 {
		p.t.Errorf("%s gave no data: %+v", command, r)
	}
}
