package incur

import (
	"encoding/json"
	"fmt"
	"hash"
	"reflect"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Fingerprint returns, in hex, what h makes of all the call's input: the app and its
// version, the command, its arguments and global flags, its secrets, and the directory.
// Who is calling, and in what format, is no part of it.
//
// Pass sha256.New(), or an HMAC under a key of your own if a secret could be guessed.
func Fingerprint(c *Call, h hash.Hash) string {
	inv := c.inv
	h.Reset()
	fmt.Fprintf(h, "%q %t\n", []string{inv.app.name, inv.app.version(), c.Command, c.Env.Dir()}, c.DryRun)
	for _, f := range inv.request.spec.fields {
		fmt.Fprintf(h, "%q %q\n", f.Name, input.Identity(f, inv.input.values, c.Env.Get))
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// DecodeResult reads JSON from [output.Marshal] or encoding/json into the command's
// result type, so that middleware can return what it has stored.
func DecodeResult(c *Call, data []byte) (any, error) {
	s := c.inv.request.spec
	if s.result == nil || s.streams {
		return nil, fmt.Errorf("incur: DecodeResult: %q has no single result", c.Command)
	}
	if s.result == reflect.TypeFor[any]() { // which a map would put in another order
		compact, err := jsonx.Compact(data)
		return json.RawMessage(compact), err
	}
	result := reflect.New(s.result)
	if err := jsonx.Unmarshal(data, result.Interface()); err != nil {
		return nil, err
	}
	return result.Elem().Interface(), nil
}
