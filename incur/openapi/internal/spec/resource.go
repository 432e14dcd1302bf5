package spec

// nameByResource sets the Group and Name of each entry.
func nameByResource(entries []Entry) {
	nameCommands(entries)
	freeIDs(entries)
}
