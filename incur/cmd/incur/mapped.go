package main

import (
	"bytes"
	"os"

	"github.com/incurgo/incur-go/incur/openapi"
)

// withMappedIndex has a file that is an index mapped into memory, as an embedded one is. A call reads
// little of it, and copying it all would be a third of the call's time. The mapping lasts until exit.
//
// A mount does not do this itself, because a server would crash if the file were later overwritten.
func withMappedIndex(opts openapi.Options) openapi.Options {
	info, err := os.Stat(opts.File)
	if err != nil || !info.Mode().IsRegular() {
		return opts // The mount reports any fault.
	}
	file, err := os.Open(opts.File)
	if err != nil {
		return opts
	}
	defer file.Close()
	if content := mapFile(file, int(info.Size())); bytes.HasPrefix(content, []byte("incur-openapi-index ")) {
		opts.File, opts.Document = "", content
	}
	return opts
}
