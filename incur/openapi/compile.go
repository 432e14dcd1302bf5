package openapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
)

// Compile returns an index of the document in opts, of which it reads only
// Document, File, URL, Client and Naming. [Mount] takes the index in the document's
// place, and starts faster with it. A broken operation stays one there.
// To keep the names of an earlier index, use a [Compiler].
func Compile(ctx context.Context, opts Options) ([]byte, error) {
	compiled, err := Compiler{}.Compile(ctx, opts)
	return compiled.Index, err
}

// Compiler is [Compile] for a document that changes over time.
type Compiler struct {
	// Previous is an earlier index. Each name in it stays with its method and path,
	// and a name whose operation is gone is never given to another.
	Previous []byte
	// Edit, if set, changes the document before it is read. It gets the document's own file as JSON.
	Edit func(document json.RawMessage) (json.RawMessage, error)
}

// Compiled is an index, and how its commands differ from those of [Compiler.Previous].
type Compiled struct {
	Index       []byte
	Added, Gone []CommandName
	// Kept counts the commands that would have another name but for the previous index.
	Kept int
	// Title and Summary are those of the document's info, each as one line of plain text, or empty.
	Title, Summary string
}

// CommandName is a command's words below the mount, and its operation.
type CommandName struct {
	Name   string `json:"name"`
	Method string `json:"method"`
	Path   string `json:"path"`
}

// Compile reads opts as the function [Compile] does.
func (c Compiler) Compile(ctx context.Context, opts Options) (_ Compiled, err error) {
	opts.Client = cmp.Or(opts.Client, http.DefaultClient)
	reader := spec.Reader{Edit: c.Edit}
	if len(c.Previous) > 0 {
		if reader.Previous, err = spec.ReadWholeIndex(c.Previous); err != nil {
			return Compiled{}, fmt.Errorf("the previous index cannot be read: %w", err)
		}
	}
	api, err := opts.read(ctx, reader, cache{})
	if err != nil {
		return Compiled{}, err
	}
	if api.IsIndex && (c.Edit != nil || reader.Previous != nil) {
		return Compiled{}, errors.New(opts.documentName() + " is an index itself; name the document that it was made from")
	}
	index := api.Index()
	if ctx.Err() != nil { // A neighbour may be missing.
		return Compiled{}, ctx.Err()
	}
	return Compiled{index, commandNames(api.Changes.Added), commandNames(api.Changes.Gone), api.Changes.Kept, api.Title, api.Summary}, nil
}

func commandNames(entries []spec.Entry) (all []CommandName) {
	for _, e := range entries {
		all = append(all, CommandName{e.Words(), e.Method, e.Path})
	}
	return all
}
