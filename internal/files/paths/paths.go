// Package paths reads a path as the system would from a given folder. On Windows
// that is more than a join, because \data, /data and C:data are not absolute.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// IsRooted reports whether path starts at the top of a drive or of the file system.
func IsRooted(path string) bool {
	return filepath.IsAbs(path) || path != "" && os.IsPathSeparator(path[0])
}

// Resolve returns what path names for a process that works in dir. It touches no file.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	drive := filepath.VolumeName(path)
	if drive == "" && !IsRooted(path) {
		return filepath.Join(dir, path)
	}
	dir = absolute(dir)
	switch {
	case drive == "":
		return filepath.Join(filepath.VolumeName(dir)+string(filepath.Separator), filepath.Clean(path))
	case strings.EqualFold(drive, filepath.VolumeName(dir)):
		return filepath.Join(dir, path[len(drive):])
	}
	return absolute(path) // Each other drive has a working directory of its own.
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
