package skills

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/files/busy"
	"github.com/incurgo/incur-go/internal/files/textfile"
)

// folder is a skill's folder as it was found.
type folder struct {
	path string
	// refusal says why nothing in it may be changed.
	refusal  error
	marked   bool
	manifest manifest
	// ours holds the digests of the files that are as the tool wrote them.
	ours map[string]string
	// theirs are the files, and links, that someone else edited or added.
	theirs []string
	// leftovers are the temporary files of a run that was killed.
	leftovers []string
}

func readFolder(path, tool string) (*folder, error) {
	f := &folder{path: path, manifest: manifest{manifestVersion, tool, map[string][]string{}}, ours: map[string]string{}}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		f.refusal = errors.New("it is a file or a link, which " + tool + " did not make; move it away")
		return f, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == manifestFile && e.Type().IsRegular() }) {
		// An interrupted first install leaves at most a temporary file.
		for _, entry := range entries {
			if !isLeftover(entry) {
				f.refusal = errors.New(tool + " did not write it; move it away")
			}
			f.leftovers = append(f.leftovers, entry.Name())
		}
		return f, nil
	}
	text, err := busy.Get(os.ReadFile, f.file(manifestFile))
	if err != nil {
		return nil, err
	}
	if f.manifest, f.refusal = parseManifest(text, tool); f.refusal != nil {
		return f, nil
	}
	f.marked = true
	return f, fs.WalkDir(os.DirFS(path), ".", f.classify)
}

func (f *folder) file(name string) string { return filepath.Join(f.path, filepath.FromSlash(name)) }

func (f *folder) classify(name string, entry fs.DirEntry, err error) error {
	if err != nil || name == "." || name == manifestFile || name == referencesDir && entry.IsDir() {
		return err
	}
	if isLeftover(entry) {
		f.leftovers = append(f.leftovers, name)
		return nil
	}
	if known := f.manifest.Files[name]; known != nil && entry.Type().IsRegular() {
		text, err := busy.Get(os.ReadFile, f.file(name))
		if err != nil {
			return err
		}
		if sum := digest(string(text)); slices.Contains(known, sum) {
			f.ours[name] = sum
			return nil
		}
	}
	f.theirs = append(f.theirs, name)
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func isLeftover(entry fs.DirEntry) bool {
	return entry.Type().IsRegular() && textfile.IsTemporary(entry.Name())
}

func (f *folder) removeLeftovers() {
	for _, name := range f.leftovers {
		_ = os.Remove(f.file(name)) // one that stays does no harm
	}
	if len(f.leftovers) > 0 && !f.marked {
		_ = os.Remove(f.path) // which is empty now
	}
}

// occupied reports whether writing name would replace, or go through, something
// of someone else's. It ignores case, as some file systems do.
func (f *folder) occupied(name string) bool {
	dir, _, _ := strings.Cut(name, "/")
	return slices.ContainsFunc(f.theirs, func(theirs string) bool { return strings.EqualFold(theirs, name) || strings.EqualFold(theirs, dir) })
}

// change is what it takes to give a folder some content.
type change struct {
	write, remove []string
	// edited stand in the place of a file of the tool's, and added do not.
	edited, added []string
}

func (c change) isEmpty() bool { return len(c.write)+len(c.remove) == 0 }

func (f *folder) plan(want content) (c change) {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if f.ours[name] != digest(want[name]) && !f.occupied(name) {
			c.write = append(c.write, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.ours)) {
		if _, wanted := want[name]; !wanted {
			c.remove = append(c.remove, name)
		}
	}
	for _, name := range f.theirs {
		if f.manifest.Files[name] != nil || want[name] != "" || name == referencesDir {
			c.edited = append(c.edited, name)
		} else {
			c.added = append(c.added, name)
		}
	}
	return c
}

// apply makes the change. Wherever it stops, the manifest covers every file of the tool's.
func (f *folder) apply(c change, want content) error {
	files := f.manifest.Files
	for _, name := range c.write {
		files[name] = append(files[name], digest(want[name]))
	}
	if len(c.write) > 0 {
		if err := f.saveManifest(); err != nil {
			return err
		}
	}
	// Backwards, so that SKILL.md comes after the references that it links to.
	for _, name := range slices.Backward(c.write) {
		if err := textfile.WriteAtomic(f.file(name), []byte(want[name]), 0o644); err != nil {
			return err
		}
	}
	for _, name := range c.remove {
		if err := busy.Remove(f.file(name)); err != nil {
			return err
		}
	}
	if !f.occupied(referencesDir) {
		_ = os.Remove(f.file(referencesDir)) // only if it is empty
	}
	for name := range files {
		switch text, wanted := want[name]; {
		case f.occupied(name):
		case wanted:
			files[name] = []string{digest(text)}
		default:
			delete(files, name)
		}
	}
	if len(want)+len(f.theirs) > 0 {
		return f.saveManifest()
	}
	if err := busy.Remove(f.file(manifestFile)); err != nil {
		return err
	}
	return busy.Remove(f.path)
}

func (f *folder) saveManifest() error {
	return textfile.WriteAtomic(f.file(manifestFile), f.manifest.encode(), 0o644)
}
