// Package update gives a tool the command "update", which replaces the program with its newest
// signed release. It also tells a person, at most once a day, that there is one.
//
// A release is what GoReleaser makes of a tool from "incur new": archives with names such as
// tool_1.2.0_linux_amd64.tar.gz, their sums in checksums.txt, and a minisign signature of that file.
package update

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"aead.dev/minisign"

	"github.com/incurgo/incur-go/incur"
)

// The codes of the failures of "update". After each, the program is as it was.
const (
	// CodeDeclined says that something else keeps this program current. If a command does that, details.command has it.
	CodeDeclined = "UPDATE_DECLINED"
	// CodeUntrusted says that a signature or a sum does not match.
	CodeUntrusted = "UPDATE_UNTRUSTED"
	// CodeFailed says that the release could not be fetched or installed.
	CodeFailed = "UPDATE_FAILED"
)

// Options says where the releases are, and who may sign them. Set one of Repository and URL.
type Options struct {
	// Repository is the address of a public repository on GitHub or Gitea, as in "https://github.com/acme/tool".
	Repository string
	// URL is the address of a folder that holds the files of the newest release.
	URL string
	// PublicKeys are minisign keys, as "incur release keygen" prints them. One of them must have signed a release.
	PublicKeys []string
}

// Install adds the command and the daily notice to app. [incur.App.Check] reports faults in opts.
func Install(app *incur.App, opts Options) {
	u := &updater{app: app, opts: opts}
	app.Extend(incur.Extension{
		Name: commandName, Summary: "Replace this program with its newest release",
		Commands: []incur.Definition{incur.Command[updateArgs, report]{
			Description: "It checks the release's signature first, and never installs an older version.",
			DryRun:      true, Idempotent: true, Run: u.update, Text: show,
		}},
		Check: func() error {
			_, err := opts.check()
			return err
		},
	})
	app.Extend(incur.Extension{
		Name:     refreshName,
		Commands: []incur.Definition{incur.Command[incur.None, incur.None]{Hidden: true, Effect: incur.ReadOnly, Run: u.refresh}},
	})
	app.Observe(u.afterCall)
}

type updater struct {
	app  *incur.App
	opts Options
}

// address is where the releases are, without a final slash or the ".git" of an address for cloning.
func (o Options) address() string {
	return strings.TrimSuffix(strings.TrimRight(o.Repository, "/"), ".git") + strings.TrimRight(o.URL, "/")
}

// check returns the keys, if the options have no fault.
func (o Options) check() ([]minisign.PublicKey, error) {
	if (o.Repository == "") == (o.URL == "") {
		return nil, errors.New("update.Options needs exactly one of Repository and URL")
	}
	address, err := url.Parse(o.address())
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" || address.User != nil || strings.ContainsAny(o.address(), "?#") {
		return nil, errors.New("update.Options needs an address such as https://github.com/acme/tool, with no login and no query")
	}
	if len(o.PublicKeys) == 0 {
		return nil, errors.New("update.Options needs one of PublicKeys; 'incur release keygen' makes it")
	}
	keys := make([]minisign.PublicKey, len(o.PublicKeys))
	for i, text := range o.PublicKeys {
		if err := keys[i].UnmarshalText([]byte(strings.TrimSpace(text))); err != nil {
			return nil, fmt.Errorf("update.Options.PublicKeys[%d] is not a public key of minisign: %w", i, err)
		}
	}
	return keys, nil
}

func failed(hint, format string, a ...any) *incur.Error {
	cause := fmt.Errorf(format, a...)
	return &incur.Error{Code: CodeFailed, Message: cause.Error(), Hint: hint, Cause: cause}
}
