package completion

// Script returns the script that completes the tool called name in shell.
func Script(shell, name string) string { return "" }
