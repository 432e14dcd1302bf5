// Package incur builds command-line tools that serve people and AI agents
// from one definition.
//
// An [App] holds typed commands. A [Command] declares its input as a struct
// with kong's tags and returns its result as a value. A person at a terminal
// sees that value as text; a pipe or --json gets {"ok":true,"data":…}. The
// data never depends on who asked.
//
// Every call takes one path, whichever transport it came by: it is routed, its
// input is bound and checked, it passes through the [Middleware], it is
// confirmed if it is [Destructive], and then it runs.
//
// Define an app from one goroutine. After that it serves any number of
// concurrent calls.
//
// # What to read
//
//   - For a tool: [New], [Command], [Context], [Error], [Globals], [Secret] and [Env].
//   - For a command that runs others, or may do only part of its work: [CallCommand], [Partial] and [Warn].
//   - For middleware: [Middleware], [Call], [Key], [RequireConfirmation] and [App.Observe].
//   - For commands that are known only at run time: [Dynamic], [Lazy] and [Shortcuts].
//   - For a transport: [App.List], [App.Invoke] and [App.Extend].
//
// [Guest], [Transform], [FlagsOf], [Profile] and [Settings] are for writing a package
// such as cobracli, jq, httpclient or account. A tool needs none of them.
package incur
