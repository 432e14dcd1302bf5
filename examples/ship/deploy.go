package main

import (
	"fmt"
	"os"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/middleware"
	"github.com/incurgo/incur-go/output"
)

type deployArgs struct {
	Target  *string `arg:"" optional:"" enum:"staging,production" help:"Where to deploy. A person is asked if it is left out."`
	Release string  `short:"r" placeholder:"id" help:"The release to deploy; by default the newest."`
}

type deployed struct {
	Target   string         `json:"target"`
	Release  string         `json:"release"`
	Previous string         `json:"previous,omitempty" help:"The release that was live before."`
	Path     string         `json:"path" help:"The directory to serve."`
	Files    int            `json:"files"`
	Duration output.Seconds `json:"duration" help:"In seconds."`
}

func deployCommand() incur.Definition {
	return incur.Command[deployArgs, deployed]{
		Name: "deploy", Summary: "Make a release live", Idempotent: true,
		Description: "Every file is checked against its checksum. The previous release stays live until all are in place.",
		Examples:    []incur.Example{{Summary: "Deploy the newest release", Args: []string{"staging"}}},
		Middleware:  []incur.Middleware{middleware.Logger()},
		Complete:    map[string]func(*incur.Context[deployArgs], string) []string{"release": releaseIDs},
		Run:         runDeploy,
	}
}

func releaseIDs(c *incur.Context[deployArgs], _ string) []string {
	var ids []string
	if st, err := storeOf(c.Call).load(); err == nil {
		for _, r := range st.Releases {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func chooseTarget(c *incur.Context[deployArgs]) (string, error) {
	if c.Args.Target != nil {
		return *c.Args.Target, nil
	}
	target, err := c.Select("Deploy to which environment?", targets...)
	if e := incur.AsError(err); e != nil && e.Code == incur.CodeInputRequired {
		c.Suggest("Deploy to staging", "deploy", "staging")
		return "", &incur.Error{
			Code: "MISSING_ENV", Message: "no environment was named", Hint: "Pass staging or production as the target.",
			HTTPStatus: 400, Details: e.Details,
		}
	}
	return target, err
}

func runDeploy(c *incur.Context[deployArgs]) (deployed, error) {
	target, err := chooseTarget(c)
	if err != nil {
		return deployed{}, err
	}
	start, s := time.Now(), storeOf(c.Call)
	st, unlock, err := s.edit(c.Call)
	if err != nil {
		return deployed{}, err
	}
	defer unlock()
	r, err := st.find(c.Call, c.Args.Release)
	if err != nil {
		return deployed{}, err
	}
	// Say is silent for an agent by itself; the test saves probing the machine for nobody.
	if !c.Agent {
		c.Say("Deploying %s to %s from a %s machine...", output.Accent.Paint(r.ID), output.Strong.Paint(target), c.Env.Kind())
	}
	live, _ := st.live(target)
	if live.Release == r.ID {
		c.Say("%s It is live already.", output.Good.Paint("✓"))
	} else {
		if err := s.publish(c.Call, r, target); err != nil {
			return deployed{}, err
		}
		st.History[target] = append(st.History[target], deploy{r.ID, now()})
		if err := s.commit(c.Call, st, event{Action: "deploy", Release: r.ID, Target: target}); err != nil {
			return deployed{}, err
		}
	}
	c.Suggest("See what is live", "status")
	return deployed{target, r.ID, live.Release, s.path("targets", target, r.ID), r.Files, since(start)}, nil
}

// publish puts a verified copy of r beside the target's live release.
func (s store) publish(c *incur.Call, r release, target string) error {
	var files []file
	if err := readJSON(s.path("releases", r.ID+".json"), &files); err != nil {
		return err
	}
	work, err := s.workDir()
	if err != nil {
		return err
	}
	bar := c.Progress("Copying to "+target, r.Size)
	for _, want := range files {
		got, err := copyFile(c.Context(), work, os.DirFS(s.path("releases", r.ID)), want, bar)
		if err != nil {
			return err
		}
		if got != want {
			return &incur.Error{
				Code: "CORRUPT_RELEASE", Message: fmt.Sprintf("%s in release %s does not match its checksum", want.Path, r.ID),
				Hint: "Nothing was changed. Build the release again.",
			}
		}
	}
	return install(s.path("targets", target, r.ID), work, files)
}
