// Tokens builds one cloud-style tool on incur-go and on npm incur, and prints
// as Markdown what each costs an agent in o200k tokens. It also measures the
// error of incur-go's token estimate. It needs Node and npm.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

//go:embed count.js
var countScript []byte

func main() {
	log.SetFlags(0)
	work := flag.String("work", "", "keep the tools, and every counted text under texts/, in this `directory`")
	only := flag.String("only", "", "run one `part`: compare or estimate")
	document := flag.String("openapi", "", "count the example lists of GitHub's OpenAPI document, in this `file`, instead")
	flag.Parse()
	if flag.NArg() > 0 || *only != "" && *only != "compare" && *only != "estimate" {
		log.Fatal("tokens takes only flags, and -only is compare or estimate; see -help")
	}
	if err := run(*work, *only, *document); err != nil {
		log.Fatal(err)
	}
}

// bench is a workspace with a tokenizer.
type bench struct {
	*rig.Workspace
	node      string
	tokenizer *linePeer
}

func run(work, only, document string) error {
	w, err := rig.Open(work)
	if err != nil {
		return err
	}
	defer w.Close()
	b := &bench{Workspace: w}
	if b.node, err = w.InstallNPM(); err != nil {
		return fmt.Errorf("the tokenizer needs Node and npm: %w", err)
	}
	if err := errors.Join(w.Write("count.js", countScript), os.RemoveAll(w.Path("texts"))); err != nil {
		return err
	}
	cmd := w.Command(b.node, w.Path("count.js"))
	cmd.Dir = w.Dir // the home directory is replaced while it runs
	if b.tokenizer, err = startPeer(cmd); err != nil {
		return err
	}
	defer b.tokenizer.stop()
	fmt.Println("# Tokens (o200k)")
	if document != "" {
		return b.brief(document)
	}
	if only != "estimate" {
		if err := b.compare(); err != nil {
			return err
		}
	}
	if only != "compare" {
		return b.estimate()
	}
	return nil
}

// count returns the tokens of text, which it keeps as texts/name.txt.
func (b *bench) count(name, text string) (tokens int, err error) {
	if text == "" {
		return 0, fmt.Errorf("%s is empty", name)
	}
	if err := errors.Join(b.Write("texts/"+name+".txt", []byte(text)), b.tokenizer.Encode(text)); err != nil {
		return 0, err
	}
	err = b.tokenizer.Decode(&tokens)
	return tokens, err
}

// emptyHome removes what earlier tools left in the workspace's home directory.
func (b *bench) emptyHome() error {
	return errors.Join(os.RemoveAll(b.Path("home")), os.Mkdir(b.Path("home"), 0o755))
}
