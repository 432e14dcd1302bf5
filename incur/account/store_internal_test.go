package account

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

// A test's home has no keyring, so the old item fails as one does that is deleted in the middle of a read.
func TestASecretThatAnotherProcessHasReplacedIsReadAgain(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	Install(app, Options{})
	app.Add(incur.Command[incur.None, string]{Name: "read", Run: func(c *incur.Context[incur.None]) (string, error) {
		file := filepath.Join(c.Env.ConfigDir(), "tool", "credentials.json")
		write := func(entry string) {
			content := `{"version":1,"profiles":{"default":{"secrets":{"TOKEN":` + entry + `}}}}`
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), private)); err != nil {
				t.Error(err)
			}
		}
		write(`{"keyring":"old","addresses":{}}`)
		w, err := open(c.Call, store.existing)
		if err != nil {
			return "", err
		}
		write(`{"value":"new","addresses":{}}`)
		secret, err := w.readSecret("TOKEN")
		return secret.Reveal(), err
	}})
	if r := incurtest.New(t, app).Agent("read"); r.Data != `"new"` {
		t.Error(r.Stdout)
	}
}
