# Completion for @NAME@ in nushell.
def @FUNCTION@ [spans: list<string>] {
    # The words are passed as they were typed, so nothing is evaluated.
    let reply = ^@QUOTED@ __complete nushell ...($spans | skip 1) | complete
    if $reply.exit_code == 0 { $reply.stdout | from json } else { [] }
}

@complete @FUNCTION@
extern @QUOTED@ [...args]
