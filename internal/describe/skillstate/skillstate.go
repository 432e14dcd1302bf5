// Package skillstate lets package update ask package skills a question, though neither imports the other.
package skillstate

import "github.com/incurgo/incur-go/incur"

// IsStale holds, in an app that has a skill, a function that reports whether the user's copy of it is outdated.
var IsStale incur.Key[func(*incur.Call) bool]
