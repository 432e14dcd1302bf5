package incur

// Shortcuts gives commands further names in the app or group that it is added
// to. For a word that names nothing else there, it returns the path from there to
// what the word stands for, or nil. [Call.Command] is still the real name.
// Help and listings show no shortcut.
type Shortcuts func(word string) (path []string)

func (s Shortcuts) traits() traits { return traits{kind: shortcutsDefinition} }

func (s Shortcuts) erase() any { return s }
