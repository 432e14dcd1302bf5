// Package compat holds what released tools promise about the name "mcp", so
// that the core need not know any transport by name.
package compat

// ServerFlag is a flag that every app recognises, if only to say that it has no such server.
const ServerFlag = "mcp"

// NoServer words the refusal of [ServerFlag] in an app with no extension of that name.
func NoServer(app string) (message, hint string) {
	return app + " has no MCP server", "Its author can add one with mcp.Install. See '" + app + " --llms' for its commands."
}

// ImpliedStdio returns the command that owns stdio in an extension that names
// none, and the help of its flag.
func ImpliedStdio(extension string) (command, help string, implied bool) {
	return "serve", "Serve the commands as MCP tools on stdin and stdout.", extension == ServerFlag
}
