package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"aead.dev/minisign"

	"github.com/incurgo/incur-go/incur"
)

const signingKeyVariable = "INCUR_SIGNING_KEY"

func releaseCommands() []incur.Definition {
	return []incur.Definition{
		incur.Command[keygenArgs, keyPair]{
			Name: "keygen", Summary: "Make the key that signs a tool's releases",
			Description: "It writes the private key to a file and prints the public key. Keep the file out of the repository, and keep a copy: installed tools trust no other key.",
			Examples:    []incur.Example{{Args: []string{"~/hello.key"}}},
			LocalOnly:   true, Run: keygen,
		},
		incur.Command[signArgs, signature]{
			Name: "sign", Summary: "Sign a release's checksums, in the format of minisign",
			Examples:  []incur.Example{{Args: []string{"dist/checksums.txt"}}},
			LocalOnly: true, Idempotent: true, Run: sign,
		},
		incur.Command[completionsArgs, writtenFiles]{
			Name: "completions", Summary: "Write the completion scripts of the tool in this directory",
			Examples:  []incur.Example{{Args: []string{"generated/hello"}}},
			LocalOnly: true, Idempotent: true, Run: writeCompletions,
		},
	}
}

type keygenArgs struct {
	File string `arg:"" type:"path" help:"Where to write the private key. It must not exist."`
}

type keyPair struct {
	PublicKey      string `json:"publicKey" help:"For 'incur new --public-key', or for release.go."`
	PrivateKeyFile string `json:"privateKeyFile" help:"Its content is the secret INCUR_SIGNING_KEY of the release workflow."`
}

func keygen(c *incur.Context[keygenArgs]) (keyPair, error) {
	public, private, err := minisign.GenerateKey(nil)
	if err != nil {
		return keyPair{}, err
	}
	text, err := private.MarshalText()
	if err != nil {
		return keyPair{}, err
	}
	// The library calls every key encrypted, which would mislead whoever finds the file.
	_, key, _ := strings.Cut(string(text), "\n")
	file, err := os.OpenFile(c.Args.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return keyPair{}, &incur.Error{Code: "FILE_EXISTS", Message: c.Args.File + " exists, so no key was made", Hint: "Choose another name."}
	} else if err != nil {
		return keyPair{}, badInput("Name a file in a folder that exists, and that you may write to.", "no key was made: %v", err)
	}
	_, err = file.WriteString("untrusted comment: minisign secret key with no password\n" + key + "\n")
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(c.Args.File) // The first failure is the one to report.
		return keyPair{}, err
	}
	return keyPair{PublicKey: public.String(), PrivateKeyFile: c.Args.File}, nil
}

type signArgs struct {
	File      string       `arg:"" type:"path" help:"The file to sign. The signature goes to FILE.minisig."`
	TrustedIn string       `type:"path" help:"A file with the public keys that the tool trusts, such as release.go. Any other key is refused."`
	Key       incur.Secret `env:"INCUR_SIGNING_KEY" required:"" help:"The content of the file that 'incur release keygen' wrote."`
}

type signature struct {
	File      string `json:"file"`
	PublicKey string `json:"publicKey" help:"The key that verifies it."`
}

func sign(c *incur.Context[signArgs]) (signature, error) {
	var key minisign.PrivateKey
	text := []byte(strings.TrimSpace(c.Args.Key.Reveal()))
	if minisign.IsEncrypted(text) {
		return signature{}, badInput("Remove the password from a copy with 'minisign -C -W'.", "%s has a password, which cannot be typed here", signingKeyVariable)
	}
	if err := key.UnmarshalText(text); err != nil {
		return signature{}, badInput("Set it to the content of the file that 'incur release keygen' wrote, and not to its name.", "%s cannot be used: %v", signingKeyVariable, err)
	}
	public, _ := key.Public().(minisign.PublicKey)
	if c.Args.TrustedIn != "" {
		if err := checkTrusted(public.String(), c.Args.TrustedIn); err != nil {
			return signature{}, err
		}
	}
	content, err := os.ReadFile(c.Args.File)
	if err != nil {
		return signature{}, err
	}
	// A Reader signs the content's hash, as minisign itself does.
	hashed := minisign.NewReader(bytes.NewReader(content))
	if _, err := io.Copy(io.Discard, hashed); err != nil {
		return signature{}, err
	}
	s := signature{File: c.Args.File + ".minisig", PublicKey: public.String()}
	return s, os.WriteFile(s.File, hashed.Sign(key), 0o644)
}

// checkTrusted refuses a key that file does not list. A file with no key is that of a tool which does not update itself.
func checkTrusted(public, file string) error {
	source, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	trusted := regexp.MustCompile(`RW[A-Za-z0-9+/]{54}`).FindAllString(string(source), -1)
	if len(trusted) == 0 || slices.Contains(trusted, public) {
		return nil
	}
	return badInput("Set it to the private half of "+strings.Join(trusted, " or ")+".",
		"%s is not a key that %s lists, so installed tools would refuse this release", signingKeyVariable, file)
}

type completionsArgs struct {
	Prefix string `arg:"" type:"path" help:"The scripts go to PREFIX.bash, PREFIX.zsh and PREFIX.fish."`
}

type writtenFiles struct {
	Files []string `json:"files"`
}

// writeCompletions exists because a hook of GoReleaser cannot redirect output without a shell, which Windows lacks.
func writeCompletions(c *incur.Context[completionsArgs]) (written writtenFiles, err error) {
	shells := []string{"bash", "zsh", "fish"}
	scripts := make([][]byte, len(shells))
	for i, shell := range shells {
		if scripts[i], err = (goCommand{c.Call, c.Env.Dir()}).run("", "run", ".", "completions", shell); err != nil {
			return written, err
		}
	}
	if err := os.MkdirAll(filepath.Dir(c.Args.Prefix), 0o755); err != nil {
		return written, err
	}
	for i, shell := range shells {
		written.Files = append(written.Files, c.Args.Prefix+"."+shell)
		if err := os.WriteFile(written.Files[i], scripts[i], 0o644); err != nil {
			return written, err
		}
	}
	return written, nil
}
