package cobracli_test

import (
	"context"
	"fmt"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
)

func ExampleInstall() {
	app := incur.New("old", incur.Options{})
	cobracli.Install(app, newRoot, cobracli.Options{Offer: map[string]incur.Effect{"repo tags": incur.ReadOnly}})
	for _, command := range app.List(context.Background(), incur.Process{}).Commands() {
		fmt.Println("servers offer", command.Name)
	}
	app.Run(context.Background(), incur.Process{Args: []string{"repo", "prune"}, Stdout: os.Stdout})
	// Output:
	// servers offer repo tags
	// prune [] in eu
}
