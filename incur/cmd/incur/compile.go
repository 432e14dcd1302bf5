package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/output"
)

const (
	codeBadDocument = "BAD_DOCUMENT"
	codeBadOverlay  = "BAD_OVERLAY"
	codeBadIndex    = "BAD_INDEX"
	codeStaleIndex  = "STALE_INDEX"
)

type compileArgs struct {
	Document string         `arg:"" help:"The file or URL of an OpenAPI or Swagger document."`
	Output   string         `short:"o" required:"" type:"path" help:"The index to write. One that is there keeps the names of its commands."`
	Overlay  []string       `type:"path" sep:"none" placeholder:"file" help:"An OpenAPI Overlay that corrects the document. Several apply in order."`
	Naming   openapi.Naming `enum:"tag,resource" default:"" help:"How new commands are named. The default is the index's way, else tag."`
	Check    bool           `env:"INCUR_COMPILE_CHECK" help:"Write nothing, and fail if the index is out of date."`
	Offline  bool           `env:"INCUR_COMPILE_OFFLINE" help:"With --check, fetch nothing: for a document at a URL, check only the overlays."`
}

func (a compileArgs) Validate() error {
	if a.Offline && !a.Check {
		return errors.New("--offline needs --check")
	}
	return nil
}

type compiled struct {
	Index    string                `json:"index"`
	Size     output.Bytes          `json:"size" help:"In bytes."`
	Changed  bool                  `json:"changed" help:"Whether compiling gives another index than was there."`
	Added    []openapi.CommandName `json:"added,omitempty" help:"The commands that the earlier index did not have. A first index lists none."`
	Gone     []openapi.CommandName `json:"gone,omitempty" help:"The commands of the earlier index whose operations are gone."`
	Warnings []string              `json:"warnings,omitempty"`
	Written  bool                  `json:"written"`
}

func compileCommand() incur.Definition {
	return incur.Command[compileArgs, compiled]{
		Name: "compile", Summary: "Compile a document to an index that a tool can embed",
		Description: "Compiling over an index keeps every name that it gave, and reports the commands that are added and gone.",
		Examples: []incur.Example{
			{Args: []string{"openapi.yaml", "-o", "api.index"}},
			{Args: []string{"openapi.yaml", "--overlay", "fixes.yaml", "--naming", "resource", "-o", "api.index"}},
		},
		Idempotent: true, DryRun: true, Run: compile, Text: showCompiled,
	}
}

func compile(c *incur.Context[compileArgs]) (compiled, error) {
	source, path := documentAt(c.Env, c.Args.Document), c.Args.Output
	source.Naming = c.Args.Naming
	if isSameFile(source.File, path) {
		return compiled{}, badInput("Give --output another file.", "the index would replace the document")
	}
	overlays, err := readOverlays(c.Context(), c.Args.Overlay)
	if err != nil {
		return compiled{}, err
	}
	if source.Client, err = httpclient.For(c.Call); err != nil {
		return compiled{}, err
	}
	previous, err := readIfThere(path)
	if err != nil {
		return compiled{}, err
	}
	sumPath, sum := path+sumSuffix, overlays.sum(source)
	previousSum, err := readIfThere(sumPath)
	if err != nil {
		return compiled{}, err
	}
	if len(previousSum) > 0 && !bytes.HasPrefix(previousSum, []byte(sumMark)) {
		return compiled{}, &incur.Error{Code: codeBadIndex, Message: sumPath + " is no record of overlays, so nothing was written", Hint: "Move it away, or give --output another file."}
	}

	result, index := compiled{Index: path}, previous
	if c.Args.Offline && source.URL != "" {
		result.Warnings = []string{"the document was not fetched, so only the overlays were checked"}
	} else if index, err = result.renew(c.Context(), source, overlays, previous); err != nil {
		return compiled{}, err
	}
	result.Size = output.Bytes(len(index))
	result.Changed = len(previous) == 0 || !isSameText(index, previous) || !isSameText(sum, previousSum)
	if c.Args.Check && result.Changed {
		return compiled{}, &incur.Error{
			Code: codeStaleIndex, Message: path + " is not what compiling would write", Data: result,
			Hint: "Run 'go generate' in the tool's directory, or this command without --check.",
		}
	}
	if c.DryRun || !result.Changed {
		return result, nil
	}
	if err := textfile.WriteAtomic(path, index, 0o644); err != nil {
		return compiled{}, err
	}
	result.Written = true
	return result, writeOrRemove(sumPath, sum)
}

// renew returns the index that follows previous, and notes in r how the two differ.
func (r *compiled) renew(ctx context.Context, source openapi.Options, overlays overlays, previous []byte) ([]byte, error) {
	next, warnings, err := overlays.compile(ctx, source, previous)
	if err != nil {
		if fault := faultOfIndex(ctx, previous); fault != nil && ctx.Err() == nil {
			return nil, &incur.Error{
				Code: codeBadIndex, Message: fmt.Sprintf("%s was left alone: %v", r.Index, fault),
				Hint: "Restore it from version control, or give --output another file. If you delete it, every command is named afresh.",
			}
		}
		return nil, err
	}
	if r.Warnings = warnings; len(previous) > 0 {
		r.Added, r.Gone = next.Added, next.Gone
	}
	if source.Naming != "" && next.Kept > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"the index keeps names that --naming %s would not give (%d of them); to rename all, which breaks their callers, delete %s and compile again",
			source.Naming, next.Kept, r.Index))
	}
	return next.Index, nil
}

// faultOfIndex tells a fault of the index from one of the document, by compiling a sound document over it.
func faultOfIndex(ctx context.Context, index []byte) error {
	const sound = `{"openapi":"3.0.0","paths":{"/items":{"get":{}}}}`
	_, err := openapi.Compiler{Previous: index}.Compile(ctx, openapi.Options{Document: []byte(sound)})
	return err
}

func documentAt(env incur.Env, place string) openapi.Options {
	if strings.HasPrefix(place, "http://") || strings.HasPrefix(place, "https://") {
		return openapi.Options{URL: place}
	}
	return openapi.Options{File: env.Path(place)}
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // a file that is missing is the same as none
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// isSameText passes over the line ends that Git may have changed.
func isSameText(written, stored []byte) bool {
	return bytes.Equal(written, stored) || bytes.Equal(written, bytes.ReplaceAll(stored, []byte("\r\n"), []byte("\n")))
}

// readIfThere takes a device or a named pipe as empty, since reading one may never end.
func readIfThere(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	return os.ReadFile(path)
}

func writeOrRemove(path string, content []byte) error {
	if content != nil {
		return textfile.WriteAtomic(path, content, 0o644)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func showCompiled(v *output.View, r compiled) {
	for _, command := range r.Added {
		v.Line("%s  %s  %s %s", output.Good.Paint("added"), output.Accent.Paint(command.Name), command.Method, command.Path)
	}
	for _, command := range r.Gone {
		v.Line("%s  %s  %s %s", output.Bad.Paint("gone "), output.Accent.Paint(command.Name), command.Method, command.Path)
	}
	showWarnings(v, r.Warnings)
	switch {
	case r.Written:
		v.Line("Wrote %s (%s).", r.Index, r.Size.Humanize())
	case r.Changed:
		v.Line("Would write %s (%s).", r.Index, r.Size.Humanize())
	default:
		v.Line("%s is up to date.", r.Index)
	}
}

func showWarnings(v *output.View, warnings []string) {
	for _, warning := range warnings {
		v.Line("%s %s", output.Warn.Paint("Warning:"), warning)
	}
}
