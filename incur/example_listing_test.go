package incur_test

import (
	"context"
	"fmt"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

func notesListing(p incur.Process) *incur.Listing {
	type args struct {
		Tag string `env:"NOTES_TAG"`
	}
	run := func(*incur.Context[args]) (bool, error) { return true, nil }
	app := incur.New("notes", incur.Options{})
	app.Add(
		incur.Command[args, bool]{Name: "list", Aliases: []string{"ls"}, Effect: incur.ReadOnly, Run: run},
		incur.Command[args, bool]{Name: "clear", Effect: incur.Destructive, Run: run},
	)
	return app.List(context.Background(), p)
}

func ExampleListing_Translate() {
	r, ok := notesListing(incur.Process{}).Translate(output.Suggestion{Argv: []string{"notes", "ls", "--tag", "work", "--limit", "3"}})
	fmt.Println(r.Path, string(r.Input), ok)
	// Output: [list] {"tag":"work","_view":{"limit":3}} true
}

func ExampleListing_Withheld() {
	listing := notesListing(incur.Process{}.Allow("read-only"))
	for _, command := range listing.Withheld() {
		_, why := listing.Find(command.Path...)
		fmt.Println(command.Name, incur.AsError(why).Code)
	}
	// Output: clear FORBIDDEN
}

func ExampleListing_Variables() {
	fmt.Println(notesListing(incur.Process{}).Variables())
	// Output: [INCUR_ALLOW NOTES_ALLOW NOTES_TAG]
}

func ExampleListing_Prefixes() {
	prefixes, _ := notesListing(incur.Process{}).Prefixes()
	for _, p := range prefixes[:3] {
		fmt.Println(p.Words, p.OnlyReads)
	}
	// Output:
	// [list] true
	// [ls] true
	// [clear] false
}
