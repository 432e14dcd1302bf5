//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// checkWhole fails unless each listed release, and each copy that is live or
// that a rollback can reach, has all its files.
func checkWhole(t *testing.T, s store) {
	t.Helper()
	st, err := s.load()
	if err != nil {
		t.Fatal(err)
	}
	copies := map[string]string{} // the release in each directory
	for _, r := range st.Releases {
		copies[s.path("releases", r.ID)] = r.ID
	}
	for target, history := range st.History {
		for _, d := range history {
			copies[s.path("targets", target, d.Release)] = d.Release
		}
	}
	for dir, id := range copies {
		var files []file
		if err := readJSON(s.path("releases", id+".json"), &files); err != nil || len(files) == 0 {
			t.Fatalf("%s has no manifest: %v", id, err)
		}
		for _, f := range files {
			content, err := os.ReadFile(filepath.Join(dir, f.Path))
			if err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != f.SHA256 {
				t.Fatalf("%s in %s is not whole: %v", f.Path, dir, err)
			}
		}
	}
}

func TestEveryReleaseStaysWholeWhereverShipIsKilled(t *testing.T) {
	ship, random := shipWithSite(t), rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		ship.WriteFile(fmt.Sprintf("dist/part%d/page%d.html", n%4, n), "page")
	}
	took := map[string]time.Duration{} // by the last whole run of each line
	for killed := 0; killed < 200; {
		ship.WriteFile("dist/a.html", fmt.Sprint("edition ", random.IntN(4))) // so that releases come again
		for _, line := range []string{"build dist", "deploy staging", "build dist", "rollback staging --yes", "deploy staging", "releases prune --keep=1 --yes"} {
			cmd := ship.Command(strings.Fields(line)...)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			started := time.Now()
			killer := time.NewTimer(0)
			if moment := 1.5 * random.Float64(); took[line] > 0 {
				killer = time.AfterFunc(time.Duration(moment*float64(took[line])), func() { _ = cmd.Process.Kill() })
			}
			_ = cmd.Wait() // a rollback may have nowhere to go
			killer.Stop()
			if cmd.ProcessState.Exited() {
				took[line] = time.Since(started)
			} else {
				killed++
				took[line] += took[line] / 10 // or a quick run would keep all later ones from their end
			}
			checkWhole(t, store(filepath.Join(ship.Dir, ".ship")))
		}
	}
}
