# Completion for @NAME@ in fish.

function @FUNCTION@_ask
    # Ask the program that the line names. Nothing typed is evaluated.
    set -l words (commandline -opc)
    set -l tool $words[1]
    set -e words[1]
    if string match -qr -- '^(~|\$HOME)/' "$tool"
        set tool $HOME/(string split -m1 / -- $tool)[2]
    end
    command -q -- "$tool"; or set tool @QUOTED@

    set -l typed (commandline -ct)
    set -l current
    for closing in '' '"' "'"
        set current (string unescape -- "$typed$closing"); and break
    end

    set -g @FUNCTION@_files 0
    set -g @FUNCTION@_values
    command -q -- $tool; or return 0
    set -l lines (command $tool __complete fish $words "$current" 2>/dev/null </dev/null); or return 0
    set -l head (string split -m1 \t -- "$lines[1]")
    set -e lines[1]
    test "$head[1]" = files; and set @FUNCTION@_files 1
    set @FUNCTION@_values "$head[2]"$lines
    return 0
end

# fish tests a condition once for each Tab, however many rules have it.
complete -c @QUOTED@ -e
complete -c @QUOTED@ -n @FUNCTION@_ask -n 'test "$@FUNCTION@_files" = 1' -F
complete -c @QUOTED@ -n @FUNCTION@_ask -f -a '(string join -- \n $@FUNCTION@_values)'
