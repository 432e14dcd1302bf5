//go:build unix

package main

import (
	"os"
	"syscall"
)

// mapFile returns nil for a file that cannot be mapped.
func mapFile(file *os.File, size int) []byte {
	content, _ := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
	return content
}
