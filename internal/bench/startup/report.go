package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

const megabyte = 1e6

type results []*trial

func (r results) find(framework string, commands int, task string) *trial {
	for _, t := range r {
		if t.framework == framework && t.commands == commands && t.task == task {
			return t
		}
	}
	return nil
}

// ratio divides a's median time by b's. It is 0 unless both were measured.
func (r results) ratio(a, b string, commands int, task string) float64 {
	x, y := r.find(a, commands, task), r.find(b, commands, task)
	if x == nil || y == nil {
		return 0
	}
	return median(x.wall) / median(y.wall)
}

func report(o options, r results, greet string) error {
	info, err := os.Stat(greet)
	if err != nil {
		return err
	}
	r.describe(o)
	for _, size := range o.sizes {
		r.startTable(size)
	}
	if slices.Contains(o.sizes, large) {
		r.helpTable()
	}
	r.summary(o, float64(info.Size())/megabyte)
	return nil
}

func (r results) describe(o options) {
	types := "Each command has its own argument type, flag help and handler (-shared gives all the same)."
	if o.shared {
		types = "All commands share one argument type and handler."
	}
	cgo := "CGO_ENABLED=0, so on Linux all are static (with -cgo, one that imports net, as cobra does, loads libc)"
	if o.cgo {
		cgo = "CGO_ENABLED=1, so one that imports net, as cobra does, loads libc"
	}
	fmt.Printf(`# Start-up

- Machine: %s/%s, %d cores%s.
- Versions: %s.
- The tool: top-level commands with one enum argument, four flags and a JSON result, all defined at start. %s
- floor: no framework, but kong.New, one JSON encode, and the other dependencies linked. floor-validate also calls a Validate method.
- Go builds: %s, unstripped, %s. The npm tool is plain JavaScript, not bundled.
- Times: medians of %d runs (Node: %d), interleaved in random order, from spawn to exit, with stdout a pipe. Every answer was checked first.
- Memory: peak resident size by time(1), the median of %d further runs. 1 MB is 1,000,000 bytes.
`, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), processor(), strings.Join(r.versions(), ", "), types,
		strings.Join(rig.BuildFlags, " "), cgo, o.runs, (o.runs+nodeEvery-1)/nodeEvery, memoryRuns)
}

func processor() string {
	text, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(text)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return ", " + strings.TrimSpace(name)
		}
	}
	return ""
}

func (r results) versions() []string {
	var versions []string
	add := func(version string) {
		if !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	for _, t := range r {
		if t.framework == npmIncur {
			node, _ := rig.Output(exec.Command(t.argv[0], "--version"))
			add("npm incur " + rig.IncurVersion + " on Node " + strings.TrimSpace(node))
		} else if info, err := buildinfo.ReadFile(t.argv[0]); err == nil {
			add(info.GoVersion)
			for _, dep := range info.Deps {
				if t.framework != ours && slices.ContainsFunc(strings.Split(t.framework, "-"), isIn(dep.Path)) {
					add(dep.Path + " " + dep.Version)
				}
			}
		}
	}
	return versions
}

func isIn(module string) func(name string) bool {
	return func(name string) bool { return slices.Contains(strings.Split(module, "/"), name) }
}

// cell formats a figure, or a dash for one that was not measured.
func cell(format string, value float64) string {
	if value == 0 {
		return "–"
	}
	return fmt.Sprintf(format, value)
}

func (r results) startTable(size int) {
	rig.Table(fmt.Sprintf("Start to result, %d commands", size),
		"Program", "Median ms", "Middle half", "CPU ms", "× cobra", "× incur-go", "Peak MB", "Binary MB")
	for _, t := range r {
		if t.task != result || t.commands != size && t.commands != 0 {
			continue
		}
		var overCobra float64
		wall := median(t.wall)
		if c := r.find(cobra, size, result); c != nil {
			overCobra = wall / median(c.wall)
		}
		rig.Row(t.framework, cell("%.2f", wall), fmt.Sprintf("%.2f–%.2f", quantile(t.wall, 0.25), quantile(t.wall, 0.75)),
			cell("%.2f", median(t.cpu)), cell("%.2f", overCobra), cell("%.2f", wall/median(r.find(ours, size, result).wall)),
			cell("%.1f", t.peak/megabyte), cell("%.1f", t.size()/megabyte))
	}
}

func (r results) helpTable() {
	rig.Table(fmt.Sprintf("Help and completion, %d commands, median ms", large), "Program", topHelp, commandHelp, "Completing the enum argument")
	for _, t := range r {
		if t.task != topHelp {
			continue
		}
		row := []any{t.framework}
		for _, task := range []string{topHelp, commandHelp, completion} {
			var wall float64
			if t := r.find(t.framework, large, task); t != nil {
				wall = median(t.wall)
			}
			row = append(row, cell("%.2f", wall))
		}
		rig.Row(row...)
	}
}

func (r results) summary(o options, greetSize float64) {
	rig.Table("Summary", "Measure", "Measured")
	for _, size := range o.sizes {
		own := r.find(ours, size, result)
		rig.Row(fmt.Sprintf("%d commands, × floor", size), cell("%.3f", median(own.wall)/median(r.find("floor", 0, result).wall)))
		for _, peer := range o.peers {
			rig.Row(fmt.Sprintf("%d commands, × %s", size, peer), cell("%.3f", r.ratio(ours, peer, size, result)))
		}
	}
	for _, task := range []string{topHelp, commandHelp, completion} {
		rig.Row(fmt.Sprintf("%s, %d commands, × cobra", task, large), cell("%.2f", r.ratio(ours, cobra, large, task)))
	}
	if len(o.sizes) > 1 {
		rig.Row("Each further command, kB", cell("%.1f", (r.find(ours, large, result).size()-r.find(ours, small, result).size())/(large-small)/1000))
	}
	rig.Row("`greet`, MB", cell("%.2f", greetSize))
}

// size returns the bytes of a Go program, and 0 for Node's.
func (t tool) size() float64 {
	if info, err := os.Stat(t.argv[0]); err == nil && t.framework != npmIncur {
		return float64(info.Size())
	}
	return 0
}
