package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/output"
)

type diffArgs struct {
	Old incur.File `arg:"" help:"The released manifest, as 'tool manifest' prints it, or - for stdin."`
	New incur.File `arg:"" help:"The manifest to compare with it, or - for stdin."`
}

func (a diffArgs) Validate() error {
	if a.Old == "-" && a.New == "-" {
		return errors.New("only one of the manifests can come from stdin")
	}
	return nil
}

type difference struct {
	Changes []surface.Change `json:"changes" help:"The breaking ones come first."`
}

func diffCommand() incur.Definition {
	return incur.Command[diffArgs, difference]{
		Name: "diff", Summary: "List what changed between two manifests, and fail if a caller would break",
		Description: "It exits with 1 for a breaking change, and with 2 if a manifest cannot be read.",
		Examples:    []incur.Example{{Summary: "With 'tool manifest' piped in", Args: []string{"manifest.json", "-"}}},
		Effect:      incur.ReadOnly, Run: diff, Text: showDifference,
	}
}

func diff(c *incur.Context[diffArgs]) (difference, error) {
	before, err := readManifest(c.Call, c.Args.Old)
	if err != nil {
		return difference{}, err
	}
	after, err := readManifest(c.Call, c.Args.New)
	if err != nil {
		return difference{}, err
	}
	result := difference{surface.Diff(before, after)}
	breaks := len(slices.DeleteFunc(slices.Clone(result.Changes), func(c surface.Change) bool { return !c.Breaks }))
	if breaks == 0 {
		return result, nil
	}
	message := fmt.Sprintf("%d changes would break callers", breaks)
	if breaks == 1 {
		message = "1 change would break callers"
	}
	return difference{}, &incur.Error{
		Code: "BREAKING_CHANGE", Message: message, Data: result,
		Hint: "Keep what callers rely on, as with an alias or a deprecated flag, or release this as a new major version.",
	}
}

func readManifest(c *incur.Call, file incur.File) (surface.Manifest, error) {
	r, err := file.Open(c)
	if err != nil {
		return surface.Manifest{}, err
	}
	defer r.Close()
	m, err := surface.Read(r)
	if err != nil {
		if file == "-" {
			file = "stdin"
		}
		return m, &incur.Error{Code: incur.CodeValidation, Message: fmt.Sprintf("%s: %v", file, err), Hint: "Give what 'tool manifest' prints, in JSON."}
	}
	return m, nil
}

func showDifference(v *output.View, d difference) {
	if len(d.Changes) == 0 {
		v.Line("Nothing has changed for callers.")
	}
	for _, change := range d.Changes {
		verdict := output.Good.Paint("safe  ")
		if change.Breaks {
			verdict = output.Bad.Paint("breaks")
		}
		v.Line("%s  %s: %s", verdict, output.Accent.Paint(change.Command), change.What)
	}
}
