package main

import (
	"time"

	"github.com/incurgo/incur-go/incur"
)

type targetStatus struct {
	Target  string     `json:"target"`
	Release *string    `json:"release" help:"Null until something is deployed."`
	Since   *time.Time `json:"since,omitempty"`
	Path    string     `json:"path,omitempty" help:"The directory to serve."`
}

func statusCommand() incur.Definition {
	return incur.Command[incur.None, []targetStatus]{Name: "status", Summary: "Show what is live", Effect: incur.ReadOnly, Run: status}
}

func status(c *incur.Context[incur.None]) ([]targetStatus, error) {
	s := storeOf(c.Call)
	st, err := s.load()
	if err != nil {
		return nil, err
	}
	var all []targetStatus
	for _, target := range targets {
		row := targetStatus{Target: target}
		if live, ok := st.live(target); ok {
			row.Release, row.Since, row.Path = &live.Release, &live.At, s.path("targets", target, live.Release)
		}
		all = append(all, row)
	}
	return all, nil
}
