//go:build peers

package rig

// Only generated programs use these. Naming them here keeps them in go.mod.
import (
	_ "github.com/alecthomas/kong"
	_ "github.com/incurgo/incur-go/incur"
	_ "github.com/spf13/cobra"
	_ "github.com/urfave/cli/v3"
)
