package main

import (
	"errors"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
)

func (s server) address() (string, error) {
	if s.URL == "" {
		return "", &incur.Error{Code: "NO_SERVER", Message: "no server is chosen", Hint: "Run 'forge auth login --url ADDRESS', or set FORGE_URL."}
	}
	return strings.TrimSuffix(s.URL, "/"), nil
}

// whoAmI asks the server whose token it is.
func whoAmI(c *incur.Call) (string, error) {
	if _, err := globals.Get(c).address(); err != nil {
		return "", err
	}
	user, err := incur.CallCommand[struct{ Login string }](c, "user me", nil)
	if e := incur.AsError(err); e != nil {
		return "", &incur.Error{Code: account.CodeLoginFailed, Message: e.Message, Hint: e.Hint}
	}
	if user.Login == "" {
		return "", errors.New("the server named no user for the token")
	}
	return user.Login, nil
}
