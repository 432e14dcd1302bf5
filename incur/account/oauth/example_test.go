package oauth_test

import (
	"os/exec"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/openapi"
)

func ExampleInstall() {
	app := incur.New("tool", incur.Options{})
	oauth.Install(app, oauth.Options{ClientID: "tool-cli", Issuer: "https://login.example.com"})
	app.Add(openapi.Mount("api", openapi.Options{
		Document:    document,
		Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": oauth.Token},
	}))
}

func issuerOfProfile(c *incur.Call, opts *oauth.Options) error {
	opts.Issuer = globals.Get(c).URL
	return nil
}

func ExampleOptions() {
	app := incur.New("tool", incur.Options{})
	app.Add(globals)
	oauth.Install(app, oauth.Options{ClientID: "tool-cli", Configure: issuerOfProfile})
}

func ExampleTokenOf() {
	app := incur.New("tool", incur.Options{})
	oauth.Install(app, oauth.Options{ClientID: "tool-cli", Issuer: "https://billing.example.com", Variable: "TOOL_BILLING_TOKEN", Extra: true})
	app.Add(openapi.Mount("billing", openapi.Options{
		Document:    document,
		Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": oauth.TokenOf("TOOL_BILLING_TOKEN")},
	}))
}

func ExampleToken() {
	_ = incur.Command[incur.None, incur.None]{Name: "console", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		token, err := oauth.Token(c.Call)
		if err != nil {
			return incur.None{}, err
		}
		console := exec.Command("acme-console")
		console.Env = append(c.Env.Environ(), "ACME_TOKEN="+token.Reveal())
		return incur.None{}, c.Exec(console)
	}}
}

func ExampleClient() {
	_ = incur.Command[incur.None, string]{Name: "ping", Run: func(c *incur.Context[incur.None]) (string, error) {
		client, err := oauth.Client(c.Call)
		if err != nil {
			return "", err
		}
		response, err := client.Get("https://api.example.com/ping")
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		return response.Status, nil
	}}
}

func ExampleInstall_mcp() {
	const address = "https://mcp.example.com/mcp"
	app := incur.New("tool", incur.Options{})
	oauth.Install(app, oauth.Options{Resource: address, Variable: "DOCS_TOKEN"})
	app.Add(mcp.Mount("docs", mcp.MountOptions{URL: address, TokenVariable: "DOCS_TOKEN"}))
}
