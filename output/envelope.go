package output

import "encoding/json"

// Envelope is the result of a call as an agent receives it, on every transport.
// A failure has no Data, except for what it says was done, and the items of a stream that a transport has gathered.
type Envelope struct {
	OK    bool            `json:"ok"`
	Data  json.RawMessage `json:"data,omitempty"`
	Error *Failure        `json:"error,omitempty"`
	Meta  Meta            `json:"meta,omitzero"`
}

// Failure says why a call failed.
type Failure struct {
	Code      string `json:"code"`
	Message   string `json:"message"`
	Hint      string `json:"hint,omitempty"`
	Retryable bool   `json:"retryable,omitempty"`
	// RetryAfter is how many seconds to wait first.
	RetryAfter  int            `json:"retryAfter,omitempty"`
	FieldErrors []FieldError   `json:"fieldErrors,omitempty"`
	Details     map[string]any `json:"details,omitempty"`
}

// FieldError is one thing wrong with a call's input.
type FieldError struct {
	// Path locates the value by JSON names, as in "rules[0].port". It is a
	// variable's name for a secret, and empty for the input as a whole.
	Path     string `json:"path"`
	Message  string `json:"message"`
	Expected string `json:"expected,omitempty"`
	Received string `json:"received,omitempty"`
}

// Meta is what an envelope says about a call besides its data.
type Meta struct {
	// Command and Duration are set by --full-output.
	Command  string `json:"command,omitempty"`
	Duration string `json:"duration,omitempty"`
	// Paging says how a list's pages were found. It is set by --full-output too.
	Paging string `json:"paging,omitempty"`
	// NextOffset is the --token-offset of the next page, or 0 on the last.
	NextOffset int `json:"nextOffset,omitempty"`
	// Total counts the rows that matched --where, before any limit. Without --where it
	// counts the whole list: by the command's word, or else as --sort or --limit found it.
	Total *int `json:"total,omitempty"`
	// More says that the data is one page of a longer list.
	More bool `json:"more,omitempty"`
	// Notice says what the data lacks, or may lack, and why.
	Notice string `json:"notice,omitempty"`
	// Warnings say what is amiss though the call went on, such as deprecated input.
	Warnings []string `json:"warnings,omitempty"`
	Upstream Upstream `json:"upstream,omitzero"`
	CTA      CTA      `json:"cta,omitzero"`
}

// Upstream is what the HTTP service behind a command has said beside its data.
type Upstream struct {
	Status int `json:"status,omitempty"`
	// Headers go by their names in lower case.
	Headers map[string]string `json:"headers,omitempty"`
}

// CTA is the call to action: the commands that make sense next.
type CTA struct {
	Commands []Suggestion `json:"commands"`
}

// Suggestion is a command to run next.
type Suggestion struct {
	// Command is Argv quoted for a POSIX shell. Only the next page of an MCP result has neither.
	Command     string   `json:"command,omitempty"`
	Argv        []string `json:"argv,omitempty"`
	Description string   `json:"description,omitempty"`
	// Tool and Arguments make the same call over MCP. They are set only there, and only if a tool can make it.
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}
