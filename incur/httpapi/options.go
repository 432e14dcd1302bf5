package httpapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Options configures the API. The zero value offers every command that
// [incur.App.Commands] lists, to programs on this machine.
type Options struct {
	// Include, if not empty, offers only the commands and groups that it names,
	// as in "status" or "db migrate". Exclude withholds some, and wins. Both
	// also narrow the tools at /mcp.
	Include, Exclude []string

	// Offered, if set, decides for each request which commands its caller is offered.
	// Any other is absent, from /openapi.json and /mcp too. It is called often.
	Offered func(r *http.Request, command incur.CommandInfo) bool

	// LockGlobals keeps callers from setting any global flag, at /mcp too.
	LockGlobals bool

	// MCP makes the handler to mount at /mcp, behind the same guards and limits.
	MCP func(incur.Process) http.Handler

	// Token, if set, must come with every request as "Authorization: Bearer …".
	// The variable INCUR_HTTP_TOKEN wins over it.
	Token incur.Secret
	// OAuth, if set, admits the holders of access tokens, beside that of Token.
	OAuth *OAuth
	// Hosts are the names, such as "api.example.com", that a request may have
	// as its Host besides localhost and IP addresses. "*" allows any, and so
	// gives up the defence against DNS rebinding.
	Hosts []string
	// Origins are the sites, such as "https://app.example.com", whose pages
	// may call the API and read its responses.
	Origins []string

	// MaxBodyBytes limits a request's body. It defaults to 1 MiB, and may be up to 16 MiB.
	MaxBodyBytes int64
	// IOTimeout is how long a client may take to send its body, or to accept
	// the next 32 KiB of a response. It defaults to 30 seconds. It does not
	// limit the command: middleware.Timeout does.
	IOTimeout time.Duration
	// ShutdownTimeout is how long serve lets calls in flight finish before it
	// cancels them. It defaults to 10 seconds.
	ShutdownTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.MaxBodyBytes = cmp.Or(o.MaxBodyBytes, 1<<20)
	o.IOTimeout = cmp.Or(o.IOTimeout, 30*time.Second)
	o.ShutdownTimeout = cmp.Or(o.ShutdownTimeout, 10*time.Second)
	return o
}

func (o Options) checkLimits() error {
	var faults []error
	if o.MaxBodyBytes < 0 || o.MaxBodyBytes > jsonx.MaxBytes {
		faults = append(faults, fmt.Errorf("httpapi: MaxBodyBytes is %d; use 0 for the default, or up to 16 MiB", o.MaxBodyBytes))
	}
	if o.IOTimeout < 0 || o.ShutdownTimeout < 0 {
		faults = append(faults, errors.New("httpapi: IOTimeout and ShutdownTimeout cannot be negative; use 0 for the default"))
	}
	return errors.Join(faults...)
}
