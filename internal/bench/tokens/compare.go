package main

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
	"github.com/incurgo/incur-go/internal/bench/tokens/cloud"
)

type comparison struct {
	*cloud.Tool
	ours, theirs *program
}

func (b *bench) compare() error {
	t, err := cloud.Load()
	if err != nil {
		return err
	}
	log.Printf("building and running %s", t.Name)
	ours, theirs, err := t.Build(b.Workspace, b.node)
	if err != nil {
		return err
	}
	c := comparison{Tool: t}
	if c.ours, err = b.collect(t, "incur-go", ours); err != nil {
		return err
	}
	if c.theirs, err = b.collect(t, "npm-incur", theirs); err != nil {
		return err
	}
	c.report()
	if missing, _ := c.missing(c.ours); len(missing) > 0 {
		return fmt.Errorf("our help leaves out:\n%s", strings.Join(missing, "\n"))
	}
	return nil
}

func (c comparison) missing(p *program) (all []string, facts int) {
	for _, command := range c.Commands() {
		missing, total := missingFacts(command, p.texts[textName("help", command.Path())])
		all, facts = append(all, missing...), facts+total
	}
	return all, facts
}

// row prints the sum of the named texts, and the ratio of ours to theirs.
func (c comparison) row(label string, names ...string) {
	var ours, theirs int
	for _, name := range names {
		ours, theirs = ours+c.ours.tokens[name], theirs+c.theirs.tokens[name]
	}
	if theirs == 0 {
		rig.Row(label, ours, "–", "–")
		return
	}
	ratio := float64(ours) / float64(theirs)
	rig.Row(label, ours, theirs, fmt.Sprintf("%.2f", ratio))
}

func (c comparison) report() {
	commands := c.Commands()
	slices.SortStableFunc(commands, func(a, b *cloud.Command) int { return len(a.Flags) - len(b.Flags) })
	sample := []*cloud.Command{commands[0], commands[len(commands)/2], commands[len(commands)-1]}
	fmt.Printf(`
- One tool of %d commands in %d groups, with %d to %d flags each, on incur-go and on npm incur %s. It has no examples and no output schemas.
- Help is that of the first, middle and last command when sorted by number of flags.
- Output is stdout and stderr together, in a pipe. Both tools were checked to return the same data.
`, len(commands), len(c.Groups), len(sample[0].Flags), len(sample[2].Flags), rig.IncurVersion)
	table := func(title string) { rig.Table(title, "Text", "incur-go", "npm incur", "Ratio") }

	table("Discovery")
	names := []string{frontMatter}
	c.row("Skill front matter, always loaded", frontMatter)
	for _, command := range sample {
		name := textName("help", command.Path())
		c.row(fmt.Sprintf("`%s %s --help`, %d flags", command.Group, command.Name, len(command.Flags)), name)
		names = append(names, name)
	}
	c.row("**Total**", names...)

	table("Responses in TOON")
	var toon, defaults, helps []string
	for _, r := range c.Responses {
		c.row("`"+strings.Join(r.Args, " ")+"`", textName("toon", r.Args))
		toon, defaults = append(toon, textName("toon", r.Args)), append(defaults, textName("default", r.Args))
	}
	c.row("**Total**", toon...)

	table("Beside them")
	for _, command := range commands {
		helps = append(helps, textName("help", command.Path()))
	}
	c.row("Skill body (npm incur: its skills, one a group, together)", skillBody)
	c.row("Skill reference files, together", skillReferences)
	c.row("MCP `tools/list`, plain", plainTools)
	c.row("MCP `tools/list`, progressive", progressiveTools)
	c.row("Help of every command", helps...)
	c.row("Top-level `--help`, where we explain the built-in flags", topHelp)
	c.row("`--llms`", index)
	c.row("The responses with no `--format` (JSON against TOON)", defaults...)
	c.row("The error for a bad enum value, in TOON", refusal)

	missing, facts := c.missing(c.ours)
	theirMissing, _ := c.missing(c.theirs)
	fmt.Printf("\nOf %d facts, our help leaves out %d, and npm incur's %d.\n", facts, len(missing), len(theirMissing))
}
