package update_test

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/update"
)

func ExampleInstall() {
	app := incur.New("tool", incur.Options{Version: "1.0.0"})
	update.Install(app, update.Options{
		Repository: "https://github.com/acme/tool",
		PublicKeys: []string{"RWQf6LRCGA9i53mlYecO4IzT51TGPpvWucNSCh1CBM0QTaLn73Y7GFO3"},
	})

	app.Main()
}
