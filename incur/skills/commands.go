package skills

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/fileedit"
	"github.com/incurgo/incur-go/output"
)

// CodeConflict is the error code of a "skills add" that had to leave a folder
// alone. The other folders were written; details.skills reports them all.
const CodeConflict = "SKILL_CONFLICT"

type placeArgs struct {
	Project bool   `xor:"place" help:"Use this directory's skills folders instead of the user's."`
	Dir     string `xor:"place" type:"path" placeholder:"folder" help:"Use only this folder of skills."`
}

type listArgs struct {
	Project bool   `xor:"place" help:"Look only in this directory's skills folders."`
	Dir     string `xor:"place" type:"path" placeholder:"folder" help:"Look only in this folder of skills."`
}

type report struct {
	Skills []entry `json:"skills"`
	DryRun bool    `json:"dryRun,omitempty"`
}

type entry struct {
	Path   string   `json:"path"`
	Scope  string   `json:"scope" help:"user, project, or custom for --dir."`
	Status string   `json:"status" help:"From add: added, updated or unchanged. From list: current, outdated or absent. From remove: removed or absent. From any: linked or skipped."`
	Note   string   `json:"note,omitempty" help:"Why it was skipped, or what it is linked to."`
	Edited []string `json:"edited,omitempty" help:"Files that someone else changed, which are kept. Delete one to have it written again."`
	Added  []string `json:"added,omitempty" help:"Files that someone else added, which are kept."`
}

const (
	statusSkipped  = "skipped"
	statusOutdated = "outdated"
	statusAbsent   = "absent"
)

func (a placeArgs) places(env incur.Env) ([]place, error) {
	switch {
	case a.Dir != "":
		return []place{{scope: customScope, dir: a.Dir}}, nil
	case a.Project:
		return places(env, projectScope), nil
	case env.HomeDir() == "":
		return nil, &incur.Error{Code: incur.CodeValidation, Message: "the home directory is unknown", Hint: "Set HOME, or pass --project or --dir."}
	}
	return places(env, userScope), nil
}

// task is what a command does with each folder that is the tool's to change.
type task struct {
	want content
	// edits has the folder locked meanwhile, and cleared of what a killed run has left.
	edits bool
	act   func(*folder, change) (status string, err error)
}

// visit does the task in each place, and reports on them.
func (s *skill) visit(c *incur.Call, all []place, t task) (report, error) {
	r := report{DryRun: c.DryRun}
	for _, at := range s.survey(all) {
		e := entry{Path: at.path, Scope: at.scope}
		switch {
		case at.sameAs != "":
			e.Status, e.Note = "linked", "the same folder as "+at.sameAs
		case at.refusal != nil:
			e.Status, e.Note = statusSkipped, at.refusal.Error()
		default:
			if err := s.visitFolder(c.Context(), &e, t); err != nil {
				return report{}, fileError(err)
			}
		}
		r.Skills = append(r.Skills, e)
	}
	return r, nil
}

// visitFolder does the task at e.Path, and completes e.
func (s *skill) visitFolder(ctx context.Context, e *entry, t task) error {
	if t.edits {
		if len(t.want) > 0 {
			_ = os.MkdirAll(filepath.Dir(e.Path), 0o755) // a write reports the failure
		}
		unlock, err := fileedit.Lock(ctx, e.Path)
		if err != nil {
			return err
		}
		defer unlock()
	}
	f, err := readFolder(e.Path, s.app.Name())
	if err != nil {
		return err
	}
	if f.refusal != nil {
		e.Status, e.Note = statusSkipped, f.refusal.Error()
		return nil
	}
	if t.edits {
		f.removeLeftovers()
	}
	todo := f.plan(t.want)
	e.Edited, e.Added = todo.edited, todo.added
	e.Status, err = t.act(f, todo)
	return err
}

func fileError(err error) error {
	if _, explained := errors.AsType[*incur.Error](err); explained || errors.Is(err, context.Canceled) {
		return err
	}
	return &incur.Error{Code: incur.CodeUnknown, Cause: err, Hint: "Fix that and run the command again, or choose another folder with --dir."}
}

func (s *skill) add(c *incur.Context[placeArgs]) (report, error) {
	all, err := c.Args.places(c.Env)
	if err != nil {
		return report{}, err
	}
	listing := s.app.List(c.Context(), c.Process())
	want, err := s.generate(listing)
	if err != nil {
		return report{}, err
	}
	r, err := s.visit(c.Call, all, task{want: want, edits: !c.DryRun, act: func(f *folder, todo change) (string, error) {
		status := "updated"
		if todo.isEmpty() {
			return "unchanged", nil
		} else if len(f.ours) == 0 {
			status = "added"
		} else if err := loadFailure(listing); err != nil {
			return "", err // an update would drop commands that are only out of reach for now
		}
		if c.DryRun {
			return status, nil
		}
		return status, f.apply(todo, want)
	}})
	if err != nil {
		return report{}, err
	}
	return r, r.conflict()
}

func (r report) conflict() error {
	var skipped, done []string
	for _, e := range r.Skills {
		if e.Status == statusSkipped {
			skipped = append(skipped, "left "+e.Path+" alone: "+e.Note)
		} else {
			done = append(done, e.Path+": "+r.describe(e)+".")
		}
	}
	if skipped == nil {
		return nil
	}
	return &incur.Error{Code: CodeConflict, Message: strings.Join(skipped, "; "), Hint: strings.Join(done, " "), Details: map[string]any{"skills": r.Skills}}
}

func (s *skill) remove(c *incur.Context[placeArgs]) (report, error) {
	all, err := c.Args.places(c.Env)
	if err == nil {
		err = s.validOptions()
	}
	if err != nil {
		return report{}, err
	}
	return s.visit(c.Call, all, task{edits: !c.DryRun, act: func(f *folder, todo change) (string, error) {
		switch {
		case !f.marked || todo.isEmpty() && len(f.theirs) > 0:
			return statusAbsent, nil
		case c.DryRun:
			return "removed", nil
		}
		return "removed", f.apply(todo, nil)
	}})
}

func (s *skill) list(c *incur.Context[listArgs]) (report, error) {
	all := slices.Concat(places(c.Env, userScope), places(c.Env, projectScope))
	if c.Args != (listArgs{}) {
		all, _ = placeArgs(c.Args).places(c.Env) // only the user's can fail
	}
	want, err := s.generate(s.app.List(c.Context(), c.Process()))
	if err != nil {
		return report{}, err
	}
	r, err := s.visit(c.Call, all, task{want: want, act: func(f *folder, todo change) (string, error) {
		switch {
		case len(f.ours)+len(todo.edited) == 0:
			return statusAbsent, nil
		case !todo.isEmpty() || slices.ContainsFunc(todo.edited, func(name string) bool {
			return want[name] != "" && !slices.Contains(f.manifest.Files[name], digest(want[name]))
		}):
			return statusOutdated, nil
		}
		return "current", nil
	}})
	suggest := func(scope string, flags ...string) {
		if slices.ContainsFunc(r.Skills, func(e entry) bool { return e.Scope == scope && e.Status == statusOutdated }) {
			c.Suggest("Update the skill", append([]string{"skills", "add"}, flags...)...)
		}
	}
	suggest(userScope)
	suggest(projectScope, "--project")
	suggest(customScope, "--dir", c.Args.Dir)
	return r, err
}

func (r report) describe(e entry) string {
	if r.DryRun && slices.Contains([]string{"added", "updated", "removed"}, e.Status) {
		return "would be " + e.Status
	}
	return e.Status
}

func show(v *output.View, r report) {
	for _, e := range r.Skills {
		v.Line("%s: %s", e.Path, r.describe(e))
		if e.Note != "" {
			v.Line("  %s", e.Note)
		}
		if len(e.Edited) > 0 {
			v.Line("  edited, so kept as is: %s", strings.Join(e.Edited, ", "))
		}
		if len(e.Added) > 0 {
			v.Line("  added by someone else, so kept: %s", strings.Join(e.Added, ", "))
		}
	}
}
