package cobracli

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// sharedFlags returns those that Options.Share names.
func (h *host) sharedFlags() []*pflag.Flag {
	var flags []*pflag.Flag
	for _, name := range h.opts.Share {
		if flag := h.root().PersistentFlags().Lookup(name); flag != nil {
			flags = append(flags, flag)
		}
	}
	return flags
}

func (h *host) sharedSchema() json.RawMessage {
	var properties jsonx.Builder
	for _, flag := range h.sharedFlags() {
		properties.Set(flag.Name, flagSchema(flag))
	}
	return json.RawMessage(`{"properties":` + properties.Object() + "}")
}

// sharedValues returns the call's values of the shared flags, as an object.
func (h *host) sharedValues(c *incur.Call) jsonx.Value {
	if len(h.opts.Share) == 0 {
		return ""
	}
	values := jsonx.Value(incur.Globals[json.RawMessage]{}.Get(c))
	for _, global := range incur.SettingsOf(c).Globals() { // One of the author's may stand for a shared flag.
		isGiven := global.Source != "" && global.Value != nil
		if isGiven && slices.Contains(h.opts.Share, global.Key) && values.Get(global.Key) == "" {
			values = values.With(global.Key, jsonx.Value(global.Value))
		}
	}
	return values
}

// share gives the shared flags the values of c, and their defaults where c has none.
func (h *host) share(c *incur.Call) error {
	values := h.sharedValues(c)
	h.resetFlagsNotIn(values)
	return h.setFlags(values)
}

func (h *host) setShared(c *incur.Call, next incur.Next) (any, error) {
	if err := h.share(c); err != nil {
		return nil, err
	}
	return next(c)
}

// profile sets the shared flags first, since one of them may name the file with the old settings.
func (h *host) profile(env incur.Env, name string, flags json.RawMessage) (incur.Profile, error) {
	if err := h.setFlags(jsonx.Value(flags)); err != nil {
		return incur.Profile{}, err
	}
	return h.opts.Profiles(env, name)
}

// sharedFlag is the value that a flag was last set to, and the way back to its default.
type sharedFlag struct {
	value jsonx.Value
	reset func()
}

// resetterOf returns a function that gives flag its present value again. pflag has no way to empty a map.
func resetterOf(flag *pflag.Flag) func() {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		items := slices.Clone(list.GetSlice())
		return func() { _ = list.Replace(items) } // The flag has had these values.
	}
	if strings.HasPrefix(flag.Value.Type(), "stringTo") {
		return func() {}
	}
	text := flag.Value.String()
	return func() { _, flag.Changed = flag.Value.Set(text), false }
}

// resetFlagsNotIn takes back what an earlier call has set.
func (h *host) resetFlagsNotIn(values jsonx.Value) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, last := range h.shared {
		if values.Get(name) == "" {
			last.reset()
			delete(h.shared, name)
		}
	}
}

// setFlags sets the shared flags that values has. One that has its value already is
// left alone, so the calls of a server, whose callers cannot give another, seldom write.
func (h *host) setFlags(values jsonx.Value) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	flags := h.root().PersistentFlags()
	for _, flag := range h.sharedFlags() {
		value, last := values.Get(flag.Name), h.shared[flag.Name]
		if value == "" || value == last.value {
			continue
		}
		if last.reset == nil {
			last.reset = resetterOf(flag)
		}
		texts, err := flagValues(flag, value)
		if list, isList := flag.Value.(pflag.SliceValue); isList && flag.Changed && err == nil {
			err = list.Replace(nil) // Set would add to the last value.
		}
		for _, text := range texts {
			err = cmp.Or(err, flags.Set(flag.Name, text))
		}
		if err != nil {
			return &incur.Error{Code: incur.CodeValidation, Cause: err}
		}
		h.shared[flag.Name] = sharedFlag{value, last.reset}
	}
	return nil
}
