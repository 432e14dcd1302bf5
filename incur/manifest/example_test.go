package manifest_test

import (
	"context"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/manifest"
)

func ExampleInstall() {
	app := incur.New("tool", incur.Options{Version: "1.0.0"})
	manifest.Install(app)

	app.Run(context.Background(), incur.Process{Args: []string{"manifest", "--fields", "manifestVersion,name,version"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":{"manifestVersion":1,"name":"tool","version":"1.0.0"}}
}
