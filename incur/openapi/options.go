package openapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// Options configures a mounted API. Only the document is needed.
//
// A fault in them, such as a name that matches no operation, keeps the whole
// mount from loading, and [incur.App.Check] reports it.
type Options struct {
	// Set one of Document, File and URL. Each gives OpenAPI 3.0 to 3.2 or Swagger
	// 2.0, in JSON or YAML, or an index from [Compile]. Document is not copied.
	Document  []byte
	File, URL string

	// Naming is how the commands get their names. An index has its own, and a document has ByTag unless this is set.
	Naming Naming

	// Summary and Description are the mount's help.
	Summary, Description string
	// Middleware wraps every mounted command.
	Middleware []incur.Middleware

	// BaseURL is the address that an operation's path is added to, in place of any
	// in the document. The variable PREFIX_BASE_URL beats it.
	BaseURL string
	// BaseURLFor beats both, unless it returns "". If it reads a flag, tag that
	// local, or a server's callers can choose where the credentials go.
	BaseURLFor func(c *incur.Call) string
	// Client, if set, sends the requests and fetches URL, with the flags of package httpclient on top.
	Client *http.Client
	// ResponseHeaders names further headers that every caller gets, in meta.upstream or a failure's details.
	ResponseHeaders []string

	// Brackets writes a list as a[]=1 and an object as a[b]=1, as OpenAI and Rails read
	// them, in every query and form for which the document names no other style.
	Brackets bool

	// EnvPrefix begins the variables' names. It defaults to the names of the app
	// and the mount, as in TOOL_API.
	EnvPrefix string
	// Credentials, if set, are asked in place of the variables. A key is a variable's
	// name after the prefix, such as "TOKEN". A zero Secret means that there is none.
	// A dry run asks too, with c.DryRun set, to show whether one would be sent.
	Credentials map[string]func(c *incur.Call) (incur.Secret, error)

	// Include, unless empty, mounts only these operations. Exclude then takes some
	// away. A name is an operationId, a method and path ("GET /pets"), or the
	// default name of a command ("pet list") or group ("pet").
	Include, Exclude []string
	// Groups renames groups.
	Groups map[string]string
	// GroupSummaries gives groups a summary, by their final names.
	GroupSummaries map[string]string
	// Parameters gives the value of a parameter, such as "namespace", to every operation
	// that has it, usually from a global flag. It is then no argument, and "" is no value.
	Parameters map[string]func(c *incur.Call) string
	// Operations changes single operations, named as for Include.
	Operations map[string]Operation
	// RawRequests adds the commands "request get PATH", get-stream, post, put, patch and delete, for the
	// command line only. They reach any path of the service, also one that is excluded.
	RawRequests bool
	// Paging applies to each read-only operation that has the parameters and fields it names.
	Paging Paging
	// NextPage, if set, finds the next page of every GET that returns a list.
	NextPage NextPage
}

// Naming is a way to name an API's commands.
type Naming string

const (
	// ByTag makes a group of each tag, and a command of each operationId.
	ByTag Naming = "tag"
	// ByResource gives names such as "pet list" and "pet photo delete". Prefer it for a new tool.
	ByResource Naming = "resource"
)

// Operation changes how one operation is mounted. What is left out stays as it is.
type Operation struct {
	// Name is the command's, as in "list", or also its group's, as in "issue list".
	Name string
	// These are as in an [incur.Dynamic].
	Summary, Description string
	Aliases              []string
	Examples             []incur.Example
	Hidden               bool
	Table                string
	Columns              []output.Column
	Text                 func(v *output.View, result json.RawMessage)
	Complete             map[string]func(c *incur.Context[json.RawMessage], prefix string) []string
	// Flags changes single flags and arguments, by the names that the document gives them.
	Flags map[string]Flag
	// Effect replaces that of the method, as for a POST that only searches.
	Effect *incur.Effect
	// Download writes the answer to stdout as it is, where the document does not say that it is a file.
	Download bool
	// Stream gives the answer's values or lines as they come, where the document describes one result.
	Stream bool
	// Paging replaces that of [Options]. It needs a read-only operation, so a POST also needs an Effect.
	Paging Paging
	// NextPage replaces that of [Options]. It needs a GET.
	NextPage NextPage
	// Command, from [Replace], runs in place of the request. Only Name and Summary then apply.
	Command Replacement
}

// Flag changes one flag or argument of an operation. One that is listed never comes from [Options.Parameters].
type Flag struct {
	// Name replaces the flag's name and its JSON key, and Help its text.
	Name, Help string
	// Value, unless nil, is sent with every call, as JSON has it. The flag is then gone.
	Value any
	// Hidden leaves the flag out of help and schemas. It still works.
	Hidden bool
}

// Paging states how a list is paged. What it leaves out is found as usual.
type Paging struct {
	// Rows is the path of the list in an answer, as in "data.list", or "." for the answer itself.
	Rows string
	// Next, More and Total are paths in an answer, or headers, as in "header:X-Next".
	// Next holds the next page's link or cursor. If it leads into Rows, the cursor is the last row's.
	// More is true unless the page is the last, and Total counts the rows of all pages.
	Next, More, Total string
	// Cursor, Page, Offset and Size each name a query parameter, or a path in the body.
	// Cursor takes the value of Next, Page a page's number, and Offset the count of rows before it.
	Cursor, Page, Offset, Size string
}

// NextPage returns the query parameters that differ for the page after this one, or nil on the last.
type NextPage func(page Page) url.Values

// Page is one response of a list.
type Page struct {
	// Query is that of the request.
	Query  url.Values
	Header http.Header
	Body   json.RawMessage
}

// Replacement is a typed command that stands for an operation.
type Replacement struct {
	define func(name, summary string) incur.Definition
}

// Replace returns command as an [Operation.Command]. It takes the operation's
// name, and its summary if it has none.
func Replace[A, O any](command incur.Command[A, O]) Replacement {
	return Replacement{func(name, summary string) incur.Definition {
		named := command
		named.Name, named.Summary = name, cmp.Or(command.Summary, summary)
		return named
	}}
}
