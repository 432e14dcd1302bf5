package cobracli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
)

// help has cobra show a half-moved group, so that its template, sections and flags stay as they were.
func (h *host) help(ctx context.Context, p incur.Process, path []string, typed map[string]incur.GroupOptions) int {
	root := h.rootToRun()
	group := descend(root, path)
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		defer list(group, name, typed[name])()
	}
	return h.execute(ctx, p, root)
}

// list makes the group's help show a typed command, until undo is called.
func list(group *cobra.Command, name string, about incur.GroupOptions) (undo func()) {
	if old := childOf(group, name); old != nil && old.Name() == name {
		short, isHidden := old.Short, old.Hidden
		old.Short, old.Hidden = cmp.Or(about.Summary, short), about.Hidden
		return func() { old.Short, old.Hidden = short, isHidden }
	}
	entry := &cobra.Command{Use: name, Short: about.Summary, Hidden: about.Hidden, Deprecated: about.Deprecated, Run: func(*cobra.Command, []string) {}}
	if about.Section != "" {
		entry.GroupID = sectionID(group, about.Section)
	}
	group.AddCommand(entry)
	return func() { group.RemoveCommand(entry) }
}

// sectionID returns the id of the group's section with that title, which it adds if need be.
func sectionID(group *cobra.Command, title string) string {
	for _, section := range group.Groups() {
		if titleOf(section) == title {
			return section.ID
		}
	}
	group.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	return title
}

func titleOf(section *cobra.Group) string { return strings.TrimRight(section.Title, ": ") }
