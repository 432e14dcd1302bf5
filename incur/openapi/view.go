package openapi

import (
	"slices"
	"strconv"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/query/view"
)

// warnOfOwnLimit leads a caller to the view's limit, if the operation's own got a
// value that only a view gives a sure meaning: 0 to count, or less for the last rows.
func (r *request) warnOfOwnLimit() {
	i := slices.IndexFunc(r.values, func(v value) bool { return v.key == view.Limit && r.inputs.isGiven(v) })
	if i < 0 || r.effect() != incur.ReadOnly {
		return
	}
	given := r.values[i].json.Text()
	if n, err := strconv.Atoi(given); err != nil || n > 0 {
		return
	}
	ours, purpose := "--view-limit "+given, "count the rows without getting them"
	if r.call.Transport != "cli" {
		ours = `"` + view.Key + `":{"limit":` + given + `}`
	}
	if given != "0" {
		purpose = "get the last rows"
	}
	incur.Warn(r.call, "The limit "+given+" is the service's own parameter, which it may read as no limit. To "+purpose+", use "+ours+".")
}
