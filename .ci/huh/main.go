// Command order asks its questions with a huh form. It shows that a tool can
// import huh beside incur, although both depend on Charm's terminal packages.
package main

import (
	"charm.land/huh/v2"

	"github.com/incurgo/incur-go/incur"
)

type order struct {
	Name string `json:"name"`
	Size string `json:"size"`
}

func ask(c *incur.Context[struct{}]) (order, error) {
	var answers order
	form := huh.NewForm(huh.NewGroup(
		huh.NewInput().Title("Your name?").Value(&answers.Name),
		huh.NewSelect[string]().Title("Which size?").Options(huh.NewOptions("small", "large")...).Value(&answers.Size),
	))
	err := form.RunWithContext(c.Context())
	return answers, err
}

func main() {
	app := incur.New("order", incur.Options{})
	app.Add(incur.Command[struct{}, order]{Effect: incur.ReadOnly, Run: ask})
	app.Main()
}
