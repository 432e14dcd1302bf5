package account_test

import (
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
)

// startSession stands for a service's own way to log in.
func startSession(c *incur.Call, password incur.Secret) (incur.Secret, error) {
	return incur.NewSecret("session-" + password.Reveal()), c.Context().Err()
}

func passwordLogin(c *incur.Call) ([]account.Credential, error) {
	password, err := c.Password("Password")
	if err != nil {
		return nil, err
	}
	token, err := startSession(c, password)
	return []account.Credential{{Secret: token, Expires: time.Now().Add(8 * time.Hour)}}, err
}

func ExampleOptions() {
	app := incur.New("tool", incur.Options{})
	app.Add(globals)
	account.Install(app, account.Options{Login: passwordLogin, Addresses: []string{"endpoint", "region"}})
}

func ExampleStore() {
	app := incur.New("tool", incur.Options{})
	account.Install(app, account.Options{})
	app.Add(globals, incur.Command[incur.None, incur.None]{Name: "rotate", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		token, err := startSession(c.Call, globals.Get(c.Call).Token)
		if err != nil {
			return incur.None{}, err
		}
		return incur.None{}, account.Store(c.Call, account.Credential{Secret: token})
	}})
}
