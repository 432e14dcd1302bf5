package completion

import (
	_ "embed" // the scripts
	"fmt"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

var (
	//go:embed scripts/complete.bash
	bashScript string
	//go:embed scripts/complete.zsh
	zshScript string
	//go:embed scripts/complete.fish
	fishScript string
	//go:embed scripts/complete.ps1
	powerShellScript string
	//go:embed scripts/complete.nu
	nushellScript string
)

// Script returns the script that completes the tool called name in shell:
// bash, zsh, fish, powershell or nushell.
func Script(shell, name string) string {
	script, quoted := bashScript, shellword.Join([]string{name})
	switch shell {
	case "zsh":
		script = zshScript
	case "fish":
		script, quoted = fishScript, "'"+strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(name)+"'"
	case "nushell":
		script, quoted = nushellScript, string(jsonx.Quote(name))
	case "powershell":
		script, quoted = powerShellScript, quotePowerShell(name)
	}
	return strings.NewReplacer(
		"@NAME@", term.SafeLine(name), "@QUOTED@", quoted, "@FUNCTION@", functionName(name),
		"\r\n", "\n", // from a checkout on Windows
	).Replace(script)
}

// functionName is different for different tools, such as a-b and a.b.
func functionName(name string) string {
	out := []byte("_incur_")
	for _, c := range []byte(name) {
		if isAlphanumeric(c) {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, "_%02x", c)
		}
	}
	return string(out)
}
