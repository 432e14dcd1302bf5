//go:build unix

package textfile

import (
	"io/fs"
	"os"
	"syscall"
)

// KeepOwner gives f the owner and group of old, or just the group when the
// process may not give files away.
func KeepOwner(f *os.File, old fs.FileInfo) {
	if st, ok := old.Sys().(*syscall.Stat_t); ok && f.Chown(int(st.Uid), int(st.Gid)) != nil {
		_ = f.Chown(-1, int(st.Gid))
	}
}
