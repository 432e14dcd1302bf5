// Package dirlist lists a directory, in less code than os.ReadDir would add to every tool.
package dirlist

import (
	"os"
	"slices"
)

// Names returns the names in dir, sorted, or none if it cannot be read.
func Names(dir string) []string {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() { // opening a named pipe would wait
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(-1)
	slices.Sort(names)
	return names
}
