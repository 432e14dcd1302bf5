// Greet is the smallest incur tool: one command.
package main

import "github.com/incurgo/incur-go/incur"

type args struct {
	Name     string `arg:"" help:"Who to greet."`
	Greeting string `short:"g" default:"Hello" env:"GREETING" help:"What to say."`
}

type greeting struct {
	Message string `json:"message"`
}

func greet(c *incur.Context[args]) (greeting, error) {
	return greeting{Message: c.Args.Greeting + ", " + c.Args.Name + "!"}, nil
}

func main() {
	app := incur.New("greet", incur.Options{Summary: "Greet someone"})
	app.Add(incur.Command[args, greeting]{Effect: incur.ReadOnly, Run: greet})
	app.Main()
}
