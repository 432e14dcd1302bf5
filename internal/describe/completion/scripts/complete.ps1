# Completion for @NAME@ in PowerShell.

Register-ArgumentCompleter -Native -CommandName @QUOTED@, (@QUOTED@ + '.exe') -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    # The line is parsed up to the cursor. Nothing typed is evaluated.
    $text = $commandAst.Extent.Text
    $typed = $cursorPosition - $commandAst.Extent.StartOffset
    $line = [System.Management.Automation.Language.Parser]::ParseInput(
        $text.Substring(0, [Math]::Min($typed, $text.Length)), [ref]$null, [ref]$null)
    $elements = $line.Find({ $args[0] -is [System.Management.Automation.Language.CommandAst] }, $false).CommandElements
    $words = @(foreach ($element in $elements) {
        if ($element.PSObject.Properties['StringConstantType']) { $element.Value } else { $element.Extent.Text }
    })
    if ($elements[-1].Extent.EndOffset -lt $typed) { $words += '' }

    $tool = foreach ($name in $words[0], @QUOTED@) {
        Get-Command -CommandType Application -Name ([WildcardPattern]::Escape($name)) -ErrorAction Ignore
    }
    if (-not $tool) { return }
    $encoded = @($words | Select-Object -Skip 1 | ForEach-Object { 'w' + [Uri]::EscapeDataString($_) })
    $ErrorActionPreference = 'Continue'
    $lines = @(& @($tool)[0] __complete powershell @encoded 2>$null)

    $results = foreach ($entry in $lines) {
        $insert, $label, $tip = $entry.Split("`t") | ForEach-Object { [Uri]::UnescapeDataString($_) }
        # Of a bare list PowerShell replaces only the last item, which cannot be quoted.
        $comma = $words[-1].LastIndexOf(',') + 1
        if ($comma -and $wordToComplete.Length -lt $words[-1].Length) {
            $insert = $insert.Trim("'").Substring($comma)
            if ($insert -notmatch '^[\w./\\=+:-]+$') { continue }
        }
        [System.Management.Automation.CompletionResult]::new($insert, $label, 'ParameterValue', $tip)
    }
    # With no result at all, PowerShell would offer file names.
    if ($results) { $results } elseif ($wordToComplete) { $wordToComplete } else { ' ' }
}
