//go:build !unix

package child

import "os"

func pause(*os.Process) bool { return false }

func resume(*os.Process) {}
