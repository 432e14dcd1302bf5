//go:build unix

package completion_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// powerShellDriver does what Tab and Enter do, through the function that the line editor calls.
const powerShellDriver = `
Set-StrictMode -Version Latest
` + toolName + ` completions powershell | Out-String | Invoke-Expression
function Complete($line) { (TabExpansion2 $line $line.Length).CompletionMatches }
$null = Complete '` + toolName + ` send --to $(touch evaluated) "$(touch evaluated)" (touch evaluated) --echo '
"TIP " + (Complete '` + toolName + ` sea')[0].ToolTip
foreach ($case in Get-Content -Raw .cases.json | ConvertFrom-Json) {
    if ($case.ByPath) { $env:PATH = $env:BARE_PATH }
    $line = $case.Line
    $result = TabExpansion2 $line $case.Cursor
    if ($result.CompletionMatches.Count -eq 1) {
        $line = $line.Remove($result.ReplacementIndex, $result.ReplacementLength).Insert($result.ReplacementIndex, $result.CompletionMatches[0].CompletionText)
    }
    try { Invoke-Expression $line } catch { "FAILED $line" }
}`

func TestPowerShell(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(e2e.Installed(t, "pwsh").Path, "-NoProfile", "-NonInteractive", "-File", ".driver.ps1")
	cmd.Dir, cmd.Env = newHome(t)
	cmd.Env = append(cmd.Env, "TERM=dumb", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	type line struct {
		Line   string
		Cursor int
		ByPath bool
	}
	var lines []line
	cases := casesFor("powershell")
	for _, c := range cases {
		text := strings.NewReplacer(left, "", "\t", "").Replace(c.keys)
		lines = append(lines, line{text, len([]rune(text)) - strings.Count(c.keys, left), c.byPath()})
	}
	encoded, err := json.Marshal(lines)
	must(t, err)
	writeFile(t, filepath.Join(cmd.Dir, ".cases.json"), string(encoded))
	writeFile(t, filepath.Join(cmd.Dir, ".driver.ps1"), powerShellDriver)

	out, err := cmd.CombinedOutput()
	printed := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(printed) != 1+len(cases) || printed[0] != "TIP Close it: for good" {
		t.Fatalf("want a tooltip and %d calls, got %v:\n%s", len(cases), err, out)
	}
	for i, c := range cases {
		c.check(t, cmd.Dir, strings.TrimPrefix(printed[1+i], "RECEIVED "))
	}
}
