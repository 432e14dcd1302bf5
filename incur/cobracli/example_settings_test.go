package cobracli_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/incurgo/incur-go/incur"
)

// oldSettings stands for the file and the reader that a cobra tool already has.
type oldSettings struct {
	Active   string
	Contexts map[string]struct{ Token string }
}

func readOldSettings(env incur.Env) (settings oldSettings, err error) {
	text, err := os.ReadFile(env.Path("~/cloud.json"))
	if err != nil {
		return settings, err
	}
	return settings, json.Unmarshal(text, &settings)
}

func oldContext(env incur.Env, name string) (incur.Profile, error) {
	settings, err := readOldSettings(env)
	if err != nil {
		return incur.Profile{}, err
	}
	name = cmp.Or(name, env.Get("CLOUD_CONTEXT"), settings.Active)
	chosen, found := settings.Contexts[name]
	if !found {
		return incur.Profile{}, fmt.Errorf("there is no context %q", name)
	}
	token := func(context.Context, bool) (incur.Secret, error) { return incur.NewSecret(chosen.Token), nil }
	return incur.Profile{Name: name, Secrets: map[string]func(context.Context, bool) (incur.Secret, error){"CLOUD_TOKEN": token}}, nil
}
