//go:build !unix

package main

import "os"

func mapFile(*os.File, int) []byte { return nil }
