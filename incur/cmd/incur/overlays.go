package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cmd/incur/internal/overlay"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// overlays are the files of --overlay, in order.
type overlays []overlay.Overlay

func readOverlays(ctx context.Context, paths []string) (overlays, error) {
	var all overlays
	for _, path := range paths {
		raw, err := textfile.Read(ctx, path)
		if err != nil {
			return nil, &incur.Error{Code: codeBadOverlay, Message: fmt.Sprintf("the overlay %s cannot be read: %v", path, cmp.Or(errors.Unwrap(err), err)), Hint: "Give --overlay the path of a JSON or YAML file."}
		}
		o, err := overlay.Parse(path, raw)
		if err != nil {
			return nil, compileFailure(err)
		}
		all = append(all, o)
	}
	return all, nil
}

// compile makes the index of the document in source, as the overlays leave it.
func (all overlays) compile(ctx context.Context, source openapi.Options, previous []byte) (result openapi.Compiled, warnings []string, err error) {
	compiler := openapi.Compiler{Previous: previous}
	if len(all) > 0 {
		compiler.Edit = func(document json.RawMessage) (json.RawMessage, error) {
			edited, missed, err := overlay.Apply(jsonx.Value(document), all)
			warnings = missed
			return json.RawMessage(edited), err
		}
	}
	if result, err = compiler.Compile(ctx, source); err != nil {
		return result, nil, compileFailure(err)
	}
	return result, warnings, nil
}

func compileFailure(err error) error {
	fault, isOverlays := errors.AsType[*overlay.Error](err)
	if !isOverlays {
		return &incur.Error{Code: codeBadDocument, Hint: incur.AsError(err).Hint, Cause: err}
	}
	details := map[string]any{"file": fault.File}
	if fault.Action > 0 {
		details["action"] = fault.Action
	}
	return &incur.Error{Code: codeBadOverlay, Message: fault.Error(), Hint: fault.Hint, Details: details}
}

// A sum file lies beside the index of a document at a URL, so that a changed overlay is noticed without the network.
// It has a line with its mark and version, and then a line for each overlay.
const (
	sumSuffix = ".overlays"
	sumMark   = "incur-overlay-sums "
)

// sum returns the content of that file, or nil if none is needed.
func (all overlays) sum(source openapi.Options) []byte {
	if source.URL == "" || len(all) == 0 {
		return nil
	}
	text := []byte(sumMark + "1\n")
	for _, o := range all {
		text = fmt.Appendf(text, "%x\n", sha256.Sum256([]byte(o.JSON)))
	}
	return text
}
