package account

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term/warning"
)

// keyringPatience is how long a keyring has to answer when nobody should wait for its dialog.
const keyringPatience = time.Second

var (
	errNoKeyring = errors.New("there is none here")
	errNoAnswer  = errors.New("it did not answer in " + keyringPatience.String() + ", and may be locked")
)

// canReachKeyring reports whether the real process's keyring is that of env. A test's own home has none.
func canReachKeyring(env incur.Env) bool {
	if home, _ := os.UserHomeDir(); home != env.HomeDir() {
		return false
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	// With no address the D-Bus library would start a bus of its own.
	const address = "DBUS_SESSION_BUS_ADDRESS"
	return env.Get(address) != "" && env.Get(address) == os.Getenv(address)
}

// askKeyring gives up on ask after patience, unless that is 0. The library cannot be cancelled,
// so ask runs on, and undo, if set, is called should it succeed later.
func askKeyring(ctx context.Context, env incur.Env, patience time.Duration, ask func() (string, error), undo func()) (string, error) {
	if !canReachKeyring(env) {
		return "", errNoKeyring
	}
	if patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, patience, errNoAnswer)
		defer cancel()
	}
	type answer struct {
		value string
		err   error
	}
	answered, left := make(chan answer), make(chan struct{})
	defer close(left)
	go func() {
		value, err := ask()
		select {
		case answered <- answer{value, err}:
		case <-left:
			if err == nil && undo != nil {
				undo()
			}
		}
	}()
	select {
	case a := <-answered:
		return a.value, a.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (s store) readSecret(ctx context.Context, entry jsonx.Value, mayWait bool) (incur.Secret, error) {
	item := entry.Get("keyring").Text()
	if item == "" {
		return incur.NewSecret(entry.Get("value").Text()), nil
	}
	patience := keyringPatience
	if mayWait && !s.env.CI() && s.env.CodingAgent() == "" {
		patience = 0
	}
	value, err := askKeyring(ctx, s.env, patience, func() (string, error) { return keyring.Get(s.env.App(), item) }, nil)
	return incur.NewSecret(value), err
}

// keep returns the entry for a secret, having put it into the keyring if this is a machine for that.
// Each login makes new items, so the old ones hold until the file names the new.
func (s store) keep(ctx context.Context, profile, variable string, secret incur.Secret) (entry jsonx.Value, whyNoKeyring error) {
	inFile := jsonx.Value("{}").With("value", jsonx.Quote(secret.Reveal()))
	if s.env.Kind() != incur.Local {
		return inFile, nil
	}
	item := fmt.Sprintf("%s/%s/%08x", profile, variable, rand.Uint32())
	set := func() (string, error) { return "", keyring.Set(s.env.App(), item, secret.Reveal()) }
	if _, err := askKeyring(ctx, s.env, keyringPatience, set, func() { _ = keyring.Delete(s.env.App(), item) }); err != nil {
		return inFile, err
	}
	return jsonx.Value("{}").With("keyring", jsonx.Quote(item)), nil
}

// discard deletes the keyring's items among entries, and warns of one that stays.
func (s store) discard(c *incur.Call, entries jsonx.Value) {
	for _, entry := range entries.Members() {
		item := entry.Get("keyring").Text()
		if item == "" {
			continue
		}
		remove := func() (string, error) { return "", keyring.Delete(s.env.App(), item) }
		if _, err := askKeyring(context.WithoutCancel(c.Context()), s.env, keyringPatience, remove, nil); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			warning.Print(c.Stderr(), fmt.Sprintf("the keyring still has the item %s of %s, which is no longer used: %v", item, s.env.App(), err))
		}
	}
}
