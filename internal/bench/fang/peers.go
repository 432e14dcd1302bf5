// Package fang pins what the cobra tool with viper and fang is built from. It is a
// module of its own, because fang would otherwise upgrade modules that incur-go uses.
package fang

import (
	_ "charm.land/fang/v2" // for the generated program
	_ "github.com/spf13/cobra"
	_ "github.com/spf13/viper"
)
