package update

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"path"
	"runtime"
	"slices"
	"strings"

	"aead.dev/minisign"
	"golang.org/x/mod/semver"

	"github.com/incurgo/incur-go/incur"
)

const (
	sumsFile      = "checksums.txt"
	signatureFile = sumsFile + ".minisig"

	maxSumsBytes    = 1 << 20
	maxArchiveBytes = 512 << 20
)

// release is this platform's archive of one version. All but its folder comes from signed text.
type release struct {
	host                          *host
	folder, version, archive, sum string
}

// latest returns the newest release, if one of the keys has signed it.
func (u *updater) latest(c *incur.Call) (release, error) {
	keys, err := u.opts.check()
	if err != nil {
		return release{}, &incur.Error{Code: incur.CodeInternal, Cause: err}
	}
	h, err := newHost(c)
	if err != nil {
		return release{}, err
	}
	folder := u.opts.address()
	if u.opts.Repository != "" {
		if folder, err = h.latestFolder(folder); err != nil {
			return release{}, err
		}
	}
	sums, err := h.get(folder+"/"+sumsFile, maxSumsBytes, "")
	if err != nil {
		return release{}, err
	}
	signature, err := h.get(folder+"/"+signatureFile, maxSumsBytes, "")
	if err != nil {
		return release{}, err
	}
	if !slices.ContainsFunc(keys, func(key minisign.PublicKey) bool { return minisign.Verify(key, sums, signature) }) {
		return release{}, untrusted("%s/%s is not signed by a key that this program trusts", folder, sumsFile)
	}
	listed := listArchives(string(sums), u.app.Name(), runtime.GOOS+"_"+runtime.GOARCH)
	if len(listed) == 0 {
		return release{}, failed("Tell the tool's authors.", "the release at %s has no archive of %s for %s/%s", folder, u.app.Name(), runtime.GOOS, runtime.GOARCH)
	}
	// The same key signs pre-releases, so a host could otherwise pass one off as the latest release.
	listed = slices.DeleteFunc(listed, func(r release) bool {
		return isPreRelease(r.version) && !isPreRelease(u.app.Version()) && isNewer(r.version, u.app.Version())
	})
	if len(listed) == 0 {
		return release{}, failed("Wait for the release, or install the pre-release by hand.", "%s holds only a pre-release", folder)
	}
	r := slices.MaxFunc(listed, func(a, b release) int { return semver.Compare(withV(a.version), withV(b.version)) })
	r.host, r.folder = h, folder
	return r, nil
}

// listArchives returns the archives of tool that sums lists. A version is read from the
// archive's name, which is signed, and never from a tag or an address, which the host chooses.
func listArchives(sums, tool, platform string) (listed []release) {
	for line := range strings.Lines(strings.TrimPrefix(sums, "\ufeff")) {
		fields := strings.Fields(line)
		if len(fields) != 2 {
			continue
		}
		name := path.Clean(strings.TrimPrefix(fields[1], "*")) // sha256sum marks a binary file so.
		rest, isTools := strings.CutPrefix(name, tool+"_")
		version, ending, _ := strings.Cut(rest, "_")
		isArchive := ending == platform+".tar.gz" || ending == platform+".zip"
		if isTools && isArchive && isRelease(version) {
			listed = append(listed, release{version: strings.TrimPrefix(version, "v"), archive: name, sum: fields[0]})
		}
	}
	return listed
}

// download returns the archive, if it has the signed sum.
func (r release) download() ([]byte, error) {
	archive, err := r.host.get(r.folder+"/"+url.PathEscape(r.archive), maxArchiveBytes, "Downloading "+r.archive)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(archive); !strings.EqualFold(hex.EncodeToString(sum[:]), r.sum) {
		return nil, untrusted("%s does not have the SHA-256 sum that was signed", r.archive)
	}
	return archive, nil
}

func untrusted(format string, a ...any) error {
	return &incur.Error{
		Code: CodeUntrusted, Message: fmt.Sprintf(format, a...) + ", so nothing was changed",
		Hint: "A proxy may have altered it, or the release may be half published. If it happens again, tell the tool's authors.",
	}
}
