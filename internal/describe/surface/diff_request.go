package surface

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// describedRequest matches the line with which a mounted command's description ends.
var describedRequest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\n\n)([A-Z]+) (/\S*)(?: \(.*\))?$`) })

// requestOf is all that a manifest with no revision says of where c's calls go.
func requestOf(c Command) *Request {
	if match := describedRequest().FindStringSubmatch(c.Description); match != nil && c.DryRun {
		return &Request{Method: match[1], Path: match[2]}
	}
	return nil
}

func compareRequests(before, after *Request) (found findings) {
	if before == nil || after == nil {
		if before != nil {
			found.add(false, "it is no longer the mounted %s %s, and where it goes cannot be compared", before.Method, before.Path)
		}
		return found
	}
	hasServers := before.Server != "" && after.Server != ""
	if was, is := before.line(hasServers), after.line(hasServers); was != is {
		found.add(true, "the request changed from %s to %s", was, is)
	}
	if before.BodyType != "" && after.BodyType != "" && before.BodyType != after.BodyType {
		found.add(true, "the type of the body changed from %s to %s", before.BodyType, after.BodyType)
	}
	for _, place := range slices.Sorted(maps.Keys(before.ToolSends)) {
		if is, isSent := after.ToolSends[place]; !isSent {
			found.add(true, "the tool no longer sends %s", place)
		} else if was := before.ToolSends[place]; was != is {
			found.add(true, "the tool's value of %s changed from %s to %s", place, cmp.Or(was, "a setting"), cmp.Or(is, "a setting"))
		}
	}
	return found
}

func (r *Request) line(withServer bool) string {
	path, _, _ := strings.Cut(r.Path, "#") // a fragment is not sent
	if withServer {
		path = strings.TrimSuffix(r.Server, "/") + path
	}
	return r.Method + " " + path
}

// comparePlaces compares where a value goes, for a command that is mounted in both manifests.
func comparePlaces(before, after Param) (found findings) {
	was, is := *cmp.Or(before.Sent, &Place{}), *cmp.Or(after.Sent, &Place{})
	ignoresStyle := was.isPlain() && is.isPlain() && isScalar(before)
	switch {
	case was.In != is.In || was.Name != is.Name:
		found.add(true, "%s was %s, and is now %s", before.Name, was.where(), is.where())
	case was.ContentType != is.ContentType, was.KeepsSlashes != is.KeepsSlashes,
		was.Style != is.Style && !ignoresStyle,
		was.Explode != is.Explode && !isScalar(before):
		found.add(true, "%s is now written in another style in the %s", before.Name, is.In)
	}
	return found
}

func (p Place) where() string {
	if p.In == "" {
		return "not sent"
	}
	return "sent as " + p.Name + " in the " + p.In
}

// isPlain reports whether p's style adds nothing to a value that is no list or object.
func (p Place) isPlain() bool { return !slices.Contains([]string{"json", "label", "matrix"}, p.Style) }

func isScalar(p Param) bool {
	f := readForm(jsonx.Value(p.Schema))
	return !f.mayBe("array") && !f.mayBe("object")
}

func (p Param) isInBody() bool {
	return p.Sent != nil && (p.Sent.In == InBody || p.Sent.In == InWholeBody)
}

func (p Param) isNeeded() bool { return p.Sent != nil && p.Sent.Needed }

// compareBodyNeeds reports each field that a body must now have, and that a call could leave out of one.
func compareBodyNeeds(before, after Input) (found findings) {
	for _, now := range after.Flags {
		if !now.isNeeded() {
			continue
		}
		isSame := func(old Param) bool { return old.Name == now.Name }
		wasNeeded := slices.ContainsFunc(before.Flags, func(old Param) bool { return isSame(old) && (old.Required || old.isNeeded()) })
		hadOthers := before.OtherKeys != nil || slices.ContainsFunc(before.Flags, func(old Param) bool { return !isSame(old) && old.isInBody() })
		if !wasNeeded {
			found.add(hadOthers, "%s is now required whenever the request has a body", now.Name)
		}
	}
	return found
}
