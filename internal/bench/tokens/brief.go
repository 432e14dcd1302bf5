package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

// Each program returns the JSON in the file that it is given.
const (
	ourEcho = `package main

import (
	"encoding/json"
	"os"

	"github.com/incurgo/incur-go/incur"
)

type args struct {
	File string ` + "`arg:\"\"`" + `
}

func main() {
	app := incur.New("echo", incur.Options{})
	app.Add(incur.Command[args, json.RawMessage]{Effect: incur.ReadOnly, Run: func(c *incur.Context[args]) (json.RawMessage, error) {
		return os.ReadFile(c.Args.File)
	}})
	app.Main()
}
`
	theirEcho = `import { readFileSync } from 'node:fs'
import { Cli, z } from 'incur'

Cli.create('echo', { args: z.object({ file: z.string() }), run: ({ args }) => JSON.parse(readFileSync(args.file, 'utf8')) }).serve()
`
)

const listOperations = 20

// brief compares --brief with npm incur's default output, on example responses of GitHub's document.
func (b *bench) brief(document string) error {
	examples, err := listExamples(document)
	if err = errors.Join(err, b.Write("src/echo/main.go", []byte(ourEcho)), b.Write("src/echo.js", []byte(theirEcho))); err != nil {
		return err
	}
	ours, err := b.Build("echo", "./src/echo")
	if err != nil {
		return err
	}
	file := b.Path("example.json")
	lines := [][]string{{b.node, b.Path("src/echo.js"), file}, {ours, file}, {ours, file, "--format=toon"}, {ours, file, "--format=toon", "--brief"}}
	rig.Table("Lists of GitHub", "Operation", "npm incur", "JSON", "TOON", "`--brief` in TOON", "Its fields")
	totals := make([]int, len(lines))
	for _, id := range slices.Sorted(maps.Keys(examples)) {
		row := []any{id}
		if err := b.Write("example.json", examples[id]); err != nil {
			return err
		}
		for i, line := range lines {
			text, err := rig.Output(b.Command(line...))
			tokens, countErr := b.count(fmt.Sprint("brief/", id, "-", i), text)
			if err = errors.Join(err, countErr); err != nil {
				return err
			}
			row, totals[i] = append(row, tokens), totals[i]+tokens
		}
		csv, err := rig.Output(b.Command(ours, file, "--format=csv", "--brief"))
		if err != nil {
			return err
		}
		header, _, _ := strings.Cut(csv, "\n")
		rig.Row(append(row, header)...)
	}
	share := func(i int) string { return fmt.Sprintf("%d (%.3f)", totals[i], float64(totals[i])/float64(totals[0])) }
	rig.Row("**Total**", totals[0], share(1), share(2), share(3), "")
	return nil
}

type example struct {
	Ref   string `json:"$ref"`
	Value json.RawMessage
}

// listExamples takes, of the largest tags, the first operation by path that lists something and has an example.
func listExamples(document string) (map[string]json.RawMessage, error) {
	var doc struct {
		Paths map[string]struct {
			Get struct {
				OperationID string
				Tags        []string
				Responses   map[string]struct {
					Content map[string]struct{ Examples map[string]example }
				}
			}
		}
		Components struct{ Examples map[string]example }
	}
	text, err := os.ReadFile(document)
	if err = errors.Join(err, json.Unmarshal(text, &doc)); err != nil {
		return nil, err
	}
	sizes, firstIDs, values := map[string]int{}, map[string]string{}, map[string]json.RawMessage{}
	for _, path := range slices.Sorted(maps.Keys(doc.Paths)) {
		op := doc.Paths[path].Get
		tag, name, _ := strings.Cut(op.OperationID, "/")
		e := op.Responses["200"].Content["application/json"].Examples["default"]
		if e.Ref != "" {
			e = doc.Components.Examples[e.Ref[strings.LastIndexByte(e.Ref, '/')+1:]]
		}
		if sizes[tag]++; firstIDs[tag] == "" && strings.HasPrefix(name, "list") && e.Value != nil {
			firstIDs[tag], values[tag] = op.OperationID, e.Value
		}
	}
	tags := slices.Sorted(maps.Keys(firstIDs))
	slices.SortStableFunc(tags, func(a, b string) int { return sizes[b] - sizes[a] })
	if len(tags) < listOperations {
		return nil, fmt.Errorf("%s has lists under only %d tags", document, len(tags))
	}
	examples := map[string]json.RawMessage{}
	for _, tag := range tags[:listOperations] {
		examples[firstIDs[tag]] = values[tag]
	}
	return examples, nil
}
