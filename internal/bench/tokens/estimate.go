package main

import (
	"embed"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
	"github.com/incurgo/incur-go/internal/query/tokens"
)

// Everyday texts, written by a model for this benchmark: a file for each
// language, with a blank line between texts.
//
//go:embed texts
var everyday embed.FS

// sessions are run in order, in an empty home directory with a small site in dist.
var sessions = []struct {
	example string
	lines   []string
}{
	{"greet", []string{"Ada", "Grace --greeting Welcome", "--schema"}},
	{"ship", []string{
		"build dist", "deploy staging", "deploy production", "build dist --exclude *.css", "deploy staging", "status",
		"releases list", "logs", "rollback staging --yes", "releases prune --keep 0 --dry-run", "deploy --schema",
	}},
	{"setup", []string{"doctor", "install --env server --channels email,desktop,webhook", "install --schema"}},
}

// estimate prints the error of tokens.Estimate, which is behind --token-count and --token-limit.
func (b *bench) estimate() error {
	log.Print("building and running the examples")
	rig.Table("Error of the token estimate", "Texts", "Number", "o200k", "Estimate", "Error of the sum", "Mean error", "Worst")
	for _, s := range sessions {
		binary, err := b.Build(s.example, rig.Module+"/examples/"+s.example)
		if err != nil {
			return err
		}
		for _, format := range []string{"json", "toon", "yaml"} {
			outputs, err := b.session(binary, format, s.lines)
			if err != nil {
				return err
			}
			if err := b.errorRow(s.example+" "+format, outputs); err != nil {
				return err
			}
		}
	}
	languages, err := everyday.ReadDir("texts")
	if err != nil {
		return err
	}
	for _, file := range languages {
		text, err := everyday.ReadFile("texts/" + file.Name())
		if err != nil {
			return err
		}
		if err := b.errorRow(strings.TrimSuffix(file.Name(), ".txt"), strings.Split(strings.TrimSpace(string(text)), "\n\n")); err != nil {
			return err
		}
	}
	fmt.Println("\nA positive error is an overestimate; the mean ignores signs. The everyday texts were written by a model.")
	return nil
}

func (b *bench) session(binary, format string, lines []string) (outputs []string, err error) {
	if err := b.emptyHome(); err != nil {
		return nil, err
	}
	for _, name := range []string{"index.html", "site.css"} {
		if err := b.Write("home/dist/"+name, []byte(name)); err != nil {
			return nil, err
		}
	}
	for _, line := range lines {
		text, err := rig.Output(b.Command(slices.Concat([]string{binary}, strings.Fields(line), []string{"--format", format})...))
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, text)
	}
	return outputs, nil
}

func (b *bench) errorRow(label string, texts []string) error {
	var actual, estimated int
	var sum, worst float64
	var worstCase string
	for i, text := range texts {
		want, err := b.count(fmt.Sprintf("estimate/%s-%d", strings.ReplaceAll(label, " ", "-"), i+1), text)
		if err != nil {
			return err
		}
		got := tokens.Estimate([]byte(text))
		off := percentOff(got, want)
		actual, estimated, sum = actual+want, estimated+got, sum+math.Abs(off)
		if math.Abs(off) >= worst {
			worst, worstCase = math.Abs(off), fmt.Sprintf("%+.0f%% (%d for %d)", off, got, want)
		}
	}
	rig.Row(label, len(texts), actual, estimated, fmt.Sprintf("%+.1f%%", percentOff(estimated, actual)),
		fmt.Sprintf("%.1f%%", sum/float64(len(texts))), worstCase)
	return nil
}

func percentOff(got, want int) float64 { return 100 * float64(got-want) / float64(want) }
