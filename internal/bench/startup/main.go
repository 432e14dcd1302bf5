// Startup builds one tool on incur-go and on its peers, and prints as Markdown
// how fast each starts, how much memory it takes and how large it is.
package main

import (
	"flag"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

type options struct {
	runs              int
	peers             []string
	sizes             []int
	work              string
	document          string
	shared, cgo, call bool
}

func main() {
	log.SetFlags(0)
	o := options{peers: allPeers, sizes: []int{small, large}}
	if _, err := exec.LookPath("node"); err != nil {
		o.peers = slices.DeleteFunc(slices.Clone(allPeers), func(peer string) bool { return peer == npmIncur })
	}
	flag.IntVar(&o.runs, "runs", 200, "timed runs of each Go program; Node gets a tenth")
	flag.StringVar(&o.work, "work", "", "keep sources and binaries in this `directory`, and reuse unchanged builds")
	flag.StringVar(&o.document, "openapi", "", "time tools that mount GitHub's OpenAPI document, from this `file`, instead")
	flag.BoolVar(&o.call, "call", false, "with -openapi, time one call through 'incur api' rather than help")
	flag.BoolVar(&o.shared, "shared", false, "give all commands one argument type and handler, rather than one each")
	flag.BoolVar(&o.cgo, "cgo", false, "build with CGO_ENABLED=1")
	flag.Func("peers", "a comma-separated `list` out of "+strings.Join(allPeers, ","), func(list string) error {
		o.peers = strings.Split(list, ",")
		for _, peer := range o.peers {
			if !slices.Contains(allPeers, peer) {
				return fmt.Errorf("%q is not a peer", peer)
			}
		}
		return nil
	})
	flag.Func("commands", "measure only the tools with this `number` of commands, 20 or 1000", func(text string) error {
		size, ok := map[string]int{"20": small, "1000": large}[text]
		if !ok {
			return fmt.Errorf("want %d or %d", small, large)
		}
		o.sizes = []int{size}
		return nil
	})
	flag.Parse()
	if o.runs < 1 || flag.NArg() > 0 {
		log.Fatal("startup takes only flags, and -runs must be at least 1; see -help")
	}
	if o.call && o.document == "" {
		log.Fatal("-call needs -openapi")
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	w, err := rig.Open(o.work)
	if err != nil {
		return err
	}
	defer w.Close()
	w.Cgo = o.cgo
	if o.call {
		return runCall(w, o)
	}
	if o.document != "" {
		return runMount(w, o)
	}
	tools, err := buildTools(w, o)
	if err != nil {
		return err
	}
	greet, err := w.Build("greet", rig.Module+"/examples/greet")
	if err != nil {
		return err
	}
	trials, err := plan(w, tools)
	if err != nil {
		return err
	}
	log.Printf("timing %d command lines", len(trials))
	if err := measure(w, trials, o.runs); err != nil {
		return err
	}
	return report(o, trials, greet)
}
