// Command crane is that tool, with ls moved to a typed command.
package main

import (
	"os"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/cmd/crane/cmd"
	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/logs"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/output"
)

func main() {
	logs.Warn.SetOutput(os.Stderr)
	logs.Progress.SetOutput(os.Stderr)
	app := incur.New("crane", incur.Options{})
	cobracli.Install(app, func() *cobra.Command { return cmd.Root }, cobracli.Options{Share: []string{"insecure", "platform"}})
	app.Add(rootFlags, incur.Command[listArgs, []string]{
		Name: "ls", Summary: "List the tags in a repo", Effect: incur.ReadOnly, PipeFormat: output.Text, Run: listTags, Text: drawTags,
	})
	app.Main()
}

var rootFlags incur.Globals[struct{ Insecure bool }]

type listArgs struct {
	Repo           string `arg:""`
	FullRef        bool   `help:"Give each tag with its repository."`
	OmitDigestTags bool   `short:"O" help:"Leave out tags that name a digest."`
}

func listTags(c *incur.Context[listArgs]) ([]string, error) {
	options := []crane.Option{crane.WithContext(c.Context())}
	if rootFlags.Get(c.Call).Insecure {
		options = append(options, crane.Insecure)
	}
	repo, err := name.NewRepository(c.Args.Repo, crane.GetOptions(options...).Name...)
	if err != nil {
		return nil, err
	}
	tags, err := crane.ListTags(c.Args.Repo, options...)
	if c.Args.OmitDigestTags {
		tags = slices.DeleteFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, "sha256-") })
	}
	if c.Args.FullRef {
		for i, tag := range tags {
			tags[i] = repo.Tag(tag).String()
		}
	}
	return tags, err
}

func drawTags(v *output.View, tags []string) {
	for _, tag := range tags {
		v.Line("%s", tag)
	}
}
