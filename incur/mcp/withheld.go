package mcp

import (
	"context"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

// withheldCommand is one that has no tool because it is not allowed, or needs a file.
type withheldCommand struct {
	incur.CommandInfo
	why error
}

func (v *service) withheldIn(listing *incur.Listing) map[string]withheldCommand {
	all := map[string]withheldCommand{}
	for _, command := range seam.Core.Withheld(listing) {
		if _, why := listing.Find(command.Path...); why != nil {
			all[v.offered.nameOf(command)] = withheldCommand{command, why}
		}
	}
	return all
}

func (v *service) lookupWithheld(ctx context.Context, name string) (withheldCommand, bool) {
	v.mu.Lock()
	command, found := v.withheld[name]
	v.mu.Unlock()
	return command, found && webguard.CallerOf(ctx).IsOffered(command.CommandInfo)
}

// needingFiles returns, for a search to find, the commands that only a shell can run. Each has its tool's name.
func (v *service) needingFiles(ctx context.Context) (commands []incur.CommandInfo) {
	v.mu.Lock()
	names := slices.Sorted(maps.Keys(v.withheld))
	v.mu.Unlock()
	for _, name := range names {
		if command, found := v.lookupWithheld(ctx, name); found && incur.AsError(command.why).Code == incur.CodeCommandNotFound {
			command.Name = name
			commands = append(commands, command.CommandInfo)
		}
	}
	return commands
}
