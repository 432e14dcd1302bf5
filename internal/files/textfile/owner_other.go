//go:build !unix

package textfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to copy here: a file takes its access from its directory.
func keepOwner(*os.File, fs.FileInfo) {}
