//go:build !linux && !darwin

package child

// parents knows no process here, so only the child itself is stopped.
func parents() map[int]int { return nil }

func variablesOf(int) []byte { return nil }
