package main

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

type rollbackArgs struct {
	Target string `arg:"" enum:"staging,production" help:"The environment to roll back."`
}

type rolledBack struct {
	Target string `json:"target"`
	From   string `json:"from"`
	To     string `json:"to"`
	DryRun bool   `json:"dryRun,omitempty"`
}

func rollbackCommand() incur.Definition {
	return incur.Command[rollbackArgs, rolledBack]{
		Name: "rollback", Summary: "Make the previous release live again", Effect: incur.Destructive, DryRun: true,
		Examples: []incur.Example{{Summary: "See which release it would be", Args: []string{"production", "--dry-run"}}},
		Run:      rollback,
		Text: func(v *output.View, r rolledBack) {
			verb := "went"
			if r.DryRun {
				verb = "would go"
			}
			v.Line("%s %s back from %s to %s", output.Strong.Paint(r.Target), verb, r.From, output.Good.Paint(r.To))
		},
	}
}

func rollback(c *incur.Context[rollbackArgs]) (rolledBack, error) {
	s, target := storeOf(c.Call), c.Args.Target
	st, unlock, err := s.edit(c.Call)
	if err != nil {
		return rolledBack{}, err
	}
	defer unlock()
	history := st.History[target]
	if len(history) < 2 {
		return rolledBack{}, &incur.Error{Code: "NO_PREVIOUS_RELEASE", Message: target + " has no earlier release to go back to", HTTPStatus: 409}
	}
	last := len(history) - 1
	result := rolledBack{Target: target, From: history[last].Release, To: history[last-1].Release, DryRun: c.DryRun}
	if c.DryRun {
		return result, nil
	}
	history[last-1].At, st.History[target] = now(), history[:last]
	return result, s.commit(c.Call, st, event{Action: "rollback", Release: result.To, Target: target})
}
