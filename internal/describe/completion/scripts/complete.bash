# Completion for @NAME@ in bash 3.2 and later.

@FUNCTION@() {
    local tool=$1 line reply entry spacing=
    COMPREPLY=()

    # Ask the program that the line names. Nothing typed is evaluated.
    tool=${tool//[\"\'\\]/}
    case $tool in
    '~/'* | '$HOME/'*) tool=$HOME/${tool#*/} ;;
    esac
    type -P -- "$tool" >/dev/null || tool=@QUOTED@

    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 403)); then
        # COMP_POINT counts bytes.
        line=$(LC_ALL=C; printf %s "${COMP_LINE:0:COMP_POINT}")
    else
        line=${COMP_LINE:0:COMP_POINT}
    fi
    reply=$(command "$tool" __complete bash "$line" "${COMP_WORDBREAKS-}" "${COMP_TYPE-}" 2>/dev/null </dev/null) || return 0

    # The entries come quoted, ready to insert.
    {
        IFS= read -r spacing
        while IFS= read -r entry; do
            COMPREPLY+=("$entry")
        done
    } <<<"$reply"
    if [[ $spacing == nospace ]] && ! { type compopt && compopt -o nospace; } >/dev/null 2>&1; then
        # Without compopt, only a second match keeps the space away.
        COMPREPLY+=("${COMPREPLY[0]}.")
    fi
    return 0
}

complete -F @FUNCTION@ -- @QUOTED@
