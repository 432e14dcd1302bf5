package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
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

// kept is a secret as the file has it: its value, or the keyring's items that hold it.
type kept struct {
	Value   string `json:"value,omitempty"`
	Keyring string `json:"keyring,omitempty"`
	// Parts takes the place of Keyring for a secret that is too large for one item.
	Parts []string `json:"keyringParts,omitempty"`
}

// maxItem is a size that fits every keyring. Windows takes 2,560 bytes, and macOS about 3,000.
const maxItem = 2048

func (k kept) items() []string {
	if k.Keyring != "" {
		return []string{k.Keyring}
	}
	return k.Parts
}

// place returns inKeyring, inFile, or "" for no secret.
func (k kept) place() string {
	switch {
	case len(k.items()) > 0:
		return inKeyring
	case k.Value != "":
		return inFile
	}
	return ""
}

func (w workspace) read(variable string, k kept) (incur.Secret, error) {
	ctx, patience := w.call.Context(), keyringPatience
	if !w.call.Agent && !w.env.CI() && w.env.CodingAgent() == "" {
		patience = 0
	}
	value := k.Value
	for _, item := range k.items() {
		part, err := askKeyring(ctx, w.env, patience, func() (string, error) { return keyring.Get(w.env.App(), item) }, nil)
		if err != nil {
			return incur.Secret{}, cmp.Or[error](ctx.Err(), &incur.Error{
				Code: CodeKeyring, Message: "the stored " + variable + " cannot be read from the keyring: " + err.Error(),
				Hint: "Unlock the keyring, set " + variable + ", or run " + w.loginLine() + ".", Cause: err,
			})
		}
		value += part
	}
	return incur.NewSecret(value), nil
}

// keep moves an entry's secrets into the keyring. It makes new items each time, so the old ones hold until the file names the new.
func (w workspace) keep(variable string, e entry) entry {
	if e.kept = w.keepOne(variable, e.kept); e.place() == inKeyring {
		e.Proof = w.keepOne(variable, e.Proof)
	}
	return e
}

func (w workspace) keepOne(variable string, inFile kept) kept {
	if inFile.Value == "" {
		return inFile
	}
	ctx := w.call.Context()
	var items []string
	for part := range slices.Chunk([]byte(inFile.Value), maxItem) {
		item := fmt.Sprintf("%s/%s/%08x", w.name, variable, rand.Uint32())
		set := func() (string, error) { return "", keyring.Set(w.env.App(), item, string(part)) }
		if _, err := askKeyring(ctx, w.env, keyringPatience, set, func() { _ = keyring.Delete(w.env.App(), item) }); err != nil {
			if ctx.Err() == nil {
				warning.Print(w.call.Stderr(), variable+" goes into a file, since no keyring took it: "+err.Error())
			}
			w.discard(items)
			return inFile
		}
		items = append(items, item)
	}
	if len(items) == 1 {
		return kept{Keyring: items[0]}
	}
	return kept{Parts: items}
}

// discard deletes items of the keyring, and warns of one that stays.
func (w workspace) discard(items []string) {
	for _, item := range items {
		remove := func() (string, error) { return "", keyring.Delete(w.env.App(), item) }
		if _, err := askKeyring(context.WithoutCancel(w.call.Context()), w.env, keyringPatience, remove, nil); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			warning.Print(w.call.Stderr(), fmt.Sprintf("the keyring still has the item %s of %s, which is no longer used: %v", item, w.env.App(), err))
		}
	}
}

// itemsIn returns the keyring's items that a profile's secrets name.
func itemsIn(secrets jsonx.Value) (items []string) {
	for _, e := range secrets.Members() {
		items = append(items, decode[entry](e).allItems()...)
	}
	return items
}
