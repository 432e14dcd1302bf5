//go:build !unix

package textfile

import (
	"io/fs"
	"os"
)

// KeepOwner has nothing to copy here: a file takes its access from its directory.
func KeepOwner(*os.File, fs.FileInfo) {}
