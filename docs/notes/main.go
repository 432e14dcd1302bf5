// Command notes is the half-moved cobra tool of the migration guide.
package main

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/output"
)

func main() {
	app := incur.New("notes", incur.Options{Summary: "Keep notes"})
	cobracli.Install(app, newRoot, cobracli.Options{
		Offer: map[string]incur.Effect{"add": incur.Writes, "count": incur.ReadOnly},
		JSON:  map[string][]string{"count": nil},
		Share: []string{"notebook"},
	})
	mcp.Install(app, mcp.Options{})
	app.Add(incur.Command[incur.None, []note]{
		Name: "list", Summary: "List the notes", Effect: incur.ReadOnly, Run: listNotes,
		PipeFormat: output.Text, Text: drawNotes,
	})
	app.Main()
}

type note struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

func listNotes(*incur.Context[incur.None]) ([]note, error) {
	lines, err := readNotes()
	var notes []note
	for i, line := range lines {
		notes = append(notes, note{i + 1, line})
	}
	return notes, err
}

func drawNotes(v *output.View, notes []note) {
	for _, n := range notes {
		v.Line("%d. %s", n.Number, n.Text)
	}
}
