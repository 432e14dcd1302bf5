package main

import (
	"context"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/jq"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/middleware"
)

type apiArgs struct {
	Document string   `arg:"" help:"The file or URL of an OpenAPI or Swagger document."`
	Words    []string `arg:"" optional:"" passthrough:"" help:"One of the API's commands, and its input. With none, the commands are listed."`
}

// apiCommand describes what main hands to [newAPIApp]. It runs only for a line that main cannot split.
func apiCommand() incur.Definition {
	return incur.Command[apiArgs, incur.None]{
		Name: "api", Summary: "Call any OpenAPI service", LocalOnly: true,
		Description: "Credentials come from INCUR_API_TOKEN and the like; each command's help names its own.",
		Examples: []incur.Example{
			{Args: []string{"openapi.yaml"}},
			{Args: []string{"openapi.yaml", "pet", "get", "7", "--base-url", "http://localhost:8080"}},
		},
		Run: func(*incur.Context[apiArgs]) (incur.None, error) {
			return incur.None{}, &incur.Error{Code: incur.CodeValidation, Message: "the document must come directly after 'api'", Hint: "Write 'incur api DOCUMENT COMMAND', and then the flags."}
		},
	}
}

// apiCall takes "api DOCUMENT" out of a command line, in which only flags may come before it.
func apiCall(app *incur.App, args []string) (document string, rest []string, isCall bool) {
	commands, _ := app.List(context.Background(), incur.Process{}).Topics() // only a path can fail
	i := slices.IndexFunc(args, func(word string) bool { return slices.Contains(commands, word) })
	if i < 0 || args[i] != "api" || i > 0 && !isFlag(args[0]) || i+1 == len(args) || isFlag(args[i+1]) {
		return "", nil, false
	}
	return args[i+1], slices.Concat(args[:i], args[i+2:]), true
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

type apiFlags struct {
	BaseURL string `env:"INCUR_API_BASE_URL" local:"" placeholder:"url" jsonschema:"pattern=^https?://" help:"The service's address, in place of the document's."`
}

// newAPIApp is an app of its own, so that its help, prompts and suggestions are those of any tool.
func newAPIApp(document string) *incur.App {
	app := incur.New("incur", incur.Options{Summary: "Call the API that " + document + " describes"})
	app.CalledAs("incur", "api", document)
	app.Use(middleware.Retry(middleware.RetryOptions{}))
	var globals incur.Globals[apiFlags]
	app.Add(globals, incur.Lazy{Load: func(ctx context.Context, env incur.Env) ([]incur.Definition, error) {
		opts := withMappedIndex(documentAt(env, document))
		opts.RawRequests = true
		opts.EnvPrefix, opts.BaseURLFor = "INCUR_API", func(c *incur.Call) string { return globals.Get(c).BaseURL }
		return mountAtTop(ctx, env, opts)
	}})
	httpclient.Install(app, httpclient.Options{})
	jq.Install(app, jq.Options{})
	return app
}

// failIfUnreadable has a line with no command fail for a bad document, where help would only warn.
// It tries the line in silence first, since reading the document may need flags such as --ca-file.
func failIfUnreadable(app *incur.App, document string) {
	var failure *incur.Error
	read := incur.Command[incur.None, incur.None]{Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		_, err := mountAtTop(c.Context(), c.Env, documentAt(c.Env, document))
		if failure = incur.AsError(err); failure != nil {
			failure.Code = codeBadDocument
		}
		return incur.None{}, failure
	}}
	trial, p := newAPIApp(document), incur.CurrentProcess()
	trial.Add(read)
	trial.Run(context.Background(), incur.Process{Args: p.Args, Env: p.Env, Dir: p.Dir})
	if failure != nil {
		app.Add(read)
	}
}

// mountAtTop renames the groups that built-in commands would hide.
func mountAtTop(ctx context.Context, env incur.Env, opts openapi.Options) ([]incur.Definition, error) {
	members, err := openapi.Mount("", opts).(incur.Lazy).Load(ctx, env)
	opts.Groups = map[string]string{}
	for _, member := range members {
		if group, ok := member.(incur.Lazy); ok && (group.Name == "completions" || group.Name == "help") {
			opts.Groups[group.Name] = "api-" + group.Name
		}
	}
	if len(opts.Groups) > 0 {
		return []incur.Definition{openapi.Mount("", opts)}, nil
	}
	return members, err
}
