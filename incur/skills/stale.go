package skills

import (
	"slices"

	"github.com/incurgo/incur-go/incur"
)

// isStale reports whether "skills add" would change a skill that the user has installed. When in doubt, it says no.
func (s *skill) isStale(c *incur.Call) bool {
	sites := s.survey(places(c.Env, userScope))
	if !slices.ContainsFunc(sites, func(at site) bool { return exists(at.path) }) {
		return false // Generating the skill would load every Lazy for nothing.
	}
	listing := s.app.List(c.Context(), c.Process())
	want, err := s.generate(listing)
	if err != nil || listing.Err() != nil {
		return false
	}
	stale := false
	_, err = s.visit(c, places(c.Env, userScope), task{want: want, act: func(f *folder, todo change) (string, error) {
		stale = stale || len(f.ours) > 0 && !todo.isEmpty()
		return "", nil
	}})
	return stale && err == nil
}
