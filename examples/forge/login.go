package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
)

func (s server) address() (string, error) {
	if s.URL == "" {
		return "", &incur.Error{Code: "NO_SERVER", Message: "no server is chosen", Hint: "Run 'forge auth login --url ADDRESS', or set FORGE_URL."}
	}
	return strings.TrimSuffix(s.URL, "/"), nil
}

// whoAmI asks the server whose token it is.
func whoAmI(c *incur.Call) (string, error) {
	flags := globals.Get(c)
	address, err := flags.address()
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(c.Context(), http.MethodGet, address+"/api/v1/user", nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+flags.Token.Reveal())
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var user struct{ Login string }
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(&user) != nil {
		return "", fmt.Errorf("%s named no user for the token (%s)", address, response.Status)
	}
	return user.Login, nil
}
