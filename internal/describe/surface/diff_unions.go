package surface

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// compareAlternatives reports how each old form of an input differs from the new form that is nearest
// to it, and for an output how each new form differs from the nearest old one.
func (d *schemaDiffer) compareAlternatives(path string, olds, news []jsonx.Value) {
	forms, candidates := news, olds
	if d.isInput {
		forms, candidates = olds, news
	}
	for _, form := range forms {
		if slices.Contains(candidates, form) {
			continue
		}
		var trials []findings
		for _, candidate := range candidates {
			trial := schemaDiffer{root: d.root, isInput: d.isInput}
			if d.isInput {
				trial.compare(path, form, candidate)
			} else {
				trial.compare(path, candidate, form)
			}
			trials = append(trials, trial.findings)
		}
		nearest := slices.MinFunc(trials, func(a, b findings) int { return cmp.Or(a.breakCount()-b.breakCount(), len(a)-len(b)) })
		for _, f := range nearest {
			if !slices.Contains(d.findings, f) {
				d.findings = append(d.findings, f)
			}
		}
	}
	if len(olds) != len(news) {
		d.add(false, "the number of forms of %s changed from %d to %d", d.place(path), len(olds), len(news))
	}
}
