package main

import (
	"os"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/output"
)

const codeBadDocument = "BAD_DOCUMENT"

type compileArgs struct {
	Document string `arg:"" help:"The file or URL of an OpenAPI or Swagger document."`
	Output   string `short:"o" required:"" type:"path" help:"The index to write."`
}

type compiled struct {
	Index string       `json:"index"`
	Size  output.Bytes `json:"size" help:"In bytes."`
}

func compileCommand() incur.Definition {
	return incur.Command[compileArgs, compiled]{
		Name: "compile", Summary: "Compile a document to an index that a tool can embed", Idempotent: true, DryRun: true, Run: compile,
		Examples: []incur.Example{{Args: []string{"openapi.yaml", "-o", "api.index"}}},
	}
}

func compile(c *incur.Context[compileArgs]) (compiled, error) {
	source := documentAt(c.Env, c.Args.Document)
	if isSameFile(source.File, c.Args.Output) {
		return compiled{}, &incur.Error{Code: incur.CodeValidation, Message: "the index would replace the document", Hint: "Give --output another file."}
	}
	index, err := openapi.Compile(c.Context(), source)
	if err != nil {
		return compiled{}, &incur.Error{Code: codeBadDocument, Cause: err}
	}
	if !c.DryRun {
		err = textfile.WriteAtomic(c.Args.Output, index, 0o644)
	}
	return compiled{c.Args.Output, output.Bytes(len(index))}, err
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
