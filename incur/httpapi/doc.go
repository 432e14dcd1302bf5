// Package httpapi serves an app's commands as an HTTP API.
//
// The command "db migrate" is POST /db/migrate, with its arguments as a JSON
// body. A read-only command is also GET, with its arguments in the query. The
// response is the envelope that --json prints, or NDJSON for a stream, and
// /openapi.json describes it all. Calls pass through the same binder,
// middleware and confirmation as on the command line.
//
// [Install] adds a serve command to the app; [Handler] is for a server of your own.
package httpapi
