//go:build linux

// Command batch measures --each and --parallel against a loopback service that answers after a delay.
// Run it from the bench module's folder.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	latency = 50 * time.Millisecond
	rows    = 200
	pages   = 40
	perPage = 30
)

const document = `{"openapi":"3.1.0","paths":{
"/items":{"get":{"operationId":"list","parameters":[{"name":"page","in":"query","schema":{"type":"integer","default":1}}],
  "responses":{"200":{"content":{"application/json":{"schema":{"type":"array"}}}}}}},
"/items/{id}":{"post":{"operationId":"touch","parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}]}}}}`

func main() {
	runs := flag.Int("runs", 3, "how often to time each subject")
	flag.Parse()
	if err := run(*runs); err != nil {
		log.Fatal(err)
	}
}

func run(runs int) error {
	dir, err := os.MkdirTemp("", "batch")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	service := httptest.NewServer(http.HandlerFunc(serve))
	defer service.Close()
	b := bench{dir: dir, api: "./incur api api.json --base-url " + service.URL + " items"}
	if err := b.prepare(); err != nil {
		return err
	}

	fmt.Println("| Job | In turn: s | `--parallel 8`: s | Ratio |\n|---|--:|--:|--:|")
	loop := fmt.Sprintf("for i in $(seq %d); do %s touch $i; done", rows, b.api)
	if err := b.compare("200 rows, against a shell loop", runs, rows, loop, b.api+" touch --each 200.jsonl --parallel 8"); err != nil {
		return err
	}
	if err := b.compare("40 pages of `--all`", runs, pages*perPage, b.api+" list --all", b.api+" list --all --parallel 8"); err != nil {
		return err
	}

	fmt.Println("\n| Rows, as a dry run | s | Peak MB |\n|--:|--:|--:|")
	for _, count := range sizes()[1:] {
		m, err := b.measure(fmt.Sprintf("exec %s touch --dry-run --each %d.jsonl", b.api, count), `"method":`, count)
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %.2f | %.0f |\n", count, m.took.Seconds(), m.peakMB)
	}
	return nil
}

func sizes() []int { return []int{rows, 1, 25_000, 50_000, 100_000} }

func serve(w http.ResponseWriter, r *http.Request) {
	time.Sleep(latency)
	w.Header().Set("Content-Type", "application/json")
	if r.Method == http.MethodPost {
		fmt.Fprint(w, `{"id":1}`)
		return
	}
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	if page = max(page, 1); page < pages {
		w.Header().Set("Link", fmt.Sprintf(`</items?page=%d>; rel="next", </items?page=%d>; rel="last"`, page+1, pages))
	}
	items := make([]string, perPage)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id":%d}`, page*perPage+i)
	}
	fmt.Fprint(w, "["+strings.Join(items, ",")+"]")
}

// bench runs shell lines in a folder that has the tool, its document and the files of rows.
type bench struct{ dir, api string }

func (b bench) prepare() error {
	build := exec.Command("go", "build", "-o", filepath.Join(b.dir, "incur"), "./incur/cmd/incur")
	build.Dir, build.Stderr = "../..", os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	for _, count := range sizes() {
		var lines bytes.Buffer
		for id := range count {
			fmt.Fprintf(&lines, "{\"id\":%d}\n", id)
		}
		if err := os.WriteFile(filepath.Join(b.dir, fmt.Sprint(count, ".jsonl")), lines.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(b.dir, "api.json"), []byte(document), 0o600)
}

// compare alternates two lines that each print that many ids, and prints their medians.
func (b bench) compare(job string, runs, ids int, inTurn, together string) error {
	var seconds [2][]float64
	for range runs {
		for i, line := range []string{inTurn, together} {
			m, err := b.measure(line, `"id":`, ids)
			if err != nil {
				return err
			}
			seconds[i] = append(seconds[i], m.took.Seconds())
		}
	}
	slow, fast := median(seconds[0]), median(seconds[1])
	fmt.Printf("| %s | %.2f | %.2f | %.3f |\n", job, slow, fast, fast/slow)
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

type measurement struct {
	took   time.Duration
	peakMB float64
}

// measure fails unless the line succeeds, and prints mark that many times.
func (b bench) measure(line, mark string, times int) (measurement, error) {
	out, err := os.Create(filepath.Join(b.dir, "out")) // A child's peak memory starts at this process's, so this one holds no output while it runs.
	if err != nil {
		return measurement{}, err
	}
	defer out.Close()
	shell := exec.Command("sh", "-ec", line)
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = b.dir, []string{"HOME=" + b.dir, "PATH=" + os.Getenv("PATH")}, out, os.Stderr
	start := time.Now()
	if err := shell.Run(); err != nil {
		return measurement{}, fmt.Errorf("%s: %w", line, err)
	}
	m := measurement{time.Since(start), float64(shell.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
	printed, err := os.ReadFile(out.Name())
	if found := bytes.Count(printed, []byte(mark)); err == nil && found != times {
		err = fmt.Errorf("%s: printed %d results, not %d", line, found, times)
	}
	return m, err
}
