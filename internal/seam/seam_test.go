package seam_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/seam/hook"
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

func TestASuggestedLineBecomesARequest(t *testing.T) {
	next := output.Suggestion{Argv: []string{"notes", "ls", "--tag", "work", "--limit", "3"}}
	r, ok := seam.Core.Translate(notesListing(incur.Process{}), next)
	if !ok || !slices.Equal(r.Path, []string{"list"}) || string(r.Input) != `{"tag":"work","_view":{"limit":3}}` {
		t.Errorf("got %v %s, %v", r.Path, r.Input, ok)
	}
}

func TestACommandThatIsNotAllowedIsWithheld(t *testing.T) {
	listing := notesListing(incur.Process{}.Allow("read-only"))
	withheld := seam.Core.Withheld(listing)
	if len(withheld) != 1 || withheld[0].Name != "clear" {
		t.Fatalf("withheld: %v", withheld)
	}
	if _, why := listing.Find("clear"); incur.AsError(why).Code != incur.CodeForbidden {
		t.Errorf("the reason is %v", why)
	}
}

func TestVariablesIncludeTheAllowLists(t *testing.T) {
	got := seam.Core.Variables(notesListing(incur.Process{}))
	if want := []string{"INCUR_ALLOW", "NOTES_ALLOW", "NOTES_TAG"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachAliasHasAPrefix(t *testing.T) {
	got, err := seam.Core.Prefixes(notesListing(incur.Process{}))
	if err != nil {
		t.Fatal(err)
	}
	for i := range got {
		got[i].LocalFlags = nil
	}
	want := []hook.Prefix{{Words: []string{"list"}, OnlyReads: true}, {Words: []string{"ls"}, OnlyReads: true}, {Words: []string{"clear"}}}
	if !reflect.DeepEqual(got[:3], want) {
		t.Errorf("got %v, want %v", got[:3], want)
	}
}

func TestASlotHoldsAValueForEachApp(t *testing.T) {
	var slot, other seam.Slot[string]
	app, second := incur.New("first", incur.Options{}), incur.New("second", incur.Options{})
	slot.Set(app, "set")
	app.Add(incur.Command[incur.None, []string]{Name: "read", Run: func(c *incur.Context[incur.None]) ([]string, error) {
		return []string{slot.Get(c.Call), other.Get(c.Call), slot.Of(second), slot.Get(&incur.Call{})}, nil
	}})
	got, _ := app.Invoke(context.Background(), incur.Request{Path: []string{"read"}})
	if want := `["set","","",""]`; string(got.Data) != want {
		t.Errorf("got %s, want %s", got.Data, want)
	}
}
