package incur

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/process/detect"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// EnvKind is a kind of machine.
type EnvKind string

// The kinds of machine.
const (
	Local  EnvKind = "local"
	Server EnvKind = "server"
)

// EnvFlag gives a command, or [Globals], the flag --env when embedded in its
// struct. Its values local and server overrule INCUR_ENV and detection.
type EnvFlag struct {
	Env string `name:"env" enum:"auto,local,server" default:"auto" help:"The kind of machine; auto detects it."`
}

// EnvReport explains an [EnvKind].
type EnvReport struct {
	Kind EnvKind `json:"kind"`
	// Source is "detected", "INCUR_ENV" or "--env".
	Source string `json:"source"`
	// Score adds up the signals' points. From Threshold on, a server is detected.
	Score       int         `json:"score"`
	Threshold   int         `json:"threshold"`
	CI          bool        `json:"ci"`
	CodingAgent string      `json:"codingAgent,omitempty"`
	Signals     []EnvSignal `json:"signals"`
}

// EnvSignal is one sign of a server. Points is 0 when it is absent.
type EnvSignal struct {
	Name     string `json:"name"`
	Points   int    `json:"points"`
	Evidence string `json:"evidence"`
}

// Kind says whether this is someone's own machine or a server. It probes the
// machine only when asked, and at most once for an app.
func (e Env) Kind() EnvKind {
	switch {
	case !e.Detected():
		return e.kind
	case e.machine != nil && e.machine().IsServer(e.Get):
		return Server
	}
	return Local
}

// Detected reports whether Kind comes from detection rather than INCUR_ENV or [EnvFlag].
func (e Env) Detected() bool { return e.kind == "" }

// Report runs every probe and explains Kind.
func (e Env) Report() EnvReport {
	report := EnvReport{
		Kind: e.Kind(), Source: cmp.Or(e.kindSource, "detected"), Threshold: detect.Threshold,
		CI: e.CI(), CodingAgent: e.CodingAgent(),
	}
	if e.machine != nil {
		for _, signal := range e.machine().Signals(e.Get) {
			report.Signals = append(report.Signals, EnvSignal(signal))
			report.Score += signal.Points
		}
	}
	return report
}

// withKind applies INCUR_ENV, or the value of --env, which overrules it.
func (e Env) withKind(flag string) (Env, []input.Problem) {
	value, source := flag, "--env"
	if value == "" || value == "auto" {
		value, source = e.Get("INCUR_ENV"), "INCUR_ENV"
	}
	switch EnvKind(value) {
	case Local, Server:
		e.kind, e.kindSource = EnvKind(value), source
	case "", "auto":
	default:
		return e, []input.Problem{badVariable(source, "auto|local|server", value)}
	}
	return e, nil
}

// envFlagOf returns the field of m that [EnvFlag] declares, or nil.
func envFlagOf(m *input.Model) *input.Field {
	for _, f := range m.Fields {
		if f.Owner == reflect.TypeFor[EnvFlag]() {
			return f
		}
	}
	return nil
}

func badVariable(name, expected, value string) input.Problem {
	value = excerpt.Of(value)
	return input.Problem{Path: name, Message: fmt.Sprintf("$%s must be %s, not %q", name, expected, value), Expected: expected, Received: value}
}
