package mcp

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// The protocol's revisions at which a rule changed. They are dates, and compare as text.
const (
	revisionWithBatches   = "2025-03-26" // the only one that has them
	revisionWithLinks     = "2025-06-18"
	revisionWithoutNullID = "2025-11-25"
	// From revisionStateless on a hang-up cancels a call, and a server asks questions by its result.
	revisionStateless = "2026-07-28"
)

// refusal is a JSON-RPC error for a message whose id is not known. revision is "" if none has been agreed.
func refusal(revision string, code int, message string) []byte {
	text, _ := json.Marshal(jsonrpc.Error{Code: int64(code), Message: message}) // a number and a string
	id := ""
	if revision != "" && revision < revisionWithoutNullID {
		id = `"id":null,`
	}
	return []byte(`{"jsonrpc":"2.0",` + id + `"error":` + string(text) + "}\n")
}
