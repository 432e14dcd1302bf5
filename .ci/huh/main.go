// Command order asks its question with a huh form, under a running spinner. It also shows
// that a tool can import huh beside incur, although both depend on Charm's terminal packages.
package main

import (
	"os"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"github.com/incurgo/incur-go/incur"
)

func ask(c *incur.Context[incur.None]) ([]string, error) {
	c.Progress("Heating the oven", 0)
	var toppings []string
	form := huh.NewForm(huh.NewGroup(
		huh.NewMultiSelect[string]().Title("Which toppings?").Options(huh.NewOptions("olives", "onions", "peppers")...).Height(5).Value(&toppings),
	))
	form.WithProgramOptions(tea.WithOutput(os.Stderr), tea.WithoutSignalHandler())
	err := incur.Interact(c.Call, "Which toppings?", func() error { return form.RunWithContext(c.Context()) })
	return toppings, err
}

func main() {
	app := incur.New("order", incur.Options{})
	app.Add(incur.Command[incur.None, []string]{Effect: incur.ReadOnly, Run: ask})
	app.Main()
}
