package incur_test

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
)

// Each benchmark runs its sides in turn, and reports their ratio as a metric.

func run(b *testing.B, app *incur.App, args ...string) {
	if exit := app.Run(b.Context(), incur.Process{Args: args, Stdout: io.Discard}); exit != 0 {
		b.Fatalf("exit %d", exit)
	}
}

// cost is the time and the bytes allocated, summed over runs.
type cost struct{ time, bytes float64 }

func (c *cost) add(fn func()) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	fn()
	c.time += time.Since(start).Seconds()
	runtime.ReadMemStats(&after)
	c.bytes += float64(after.TotalAlloc - before.TotalAlloc)
}

func compare(b *testing.B, base, subject func()) {
	var baseCost, subjectCost cost
	for b.Loop() {
		baseCost.add(base)
		subjectCost.add(subject)
	}
	b.ReportMetric(subjectCost.time*1000/float64(b.N), "ms")
	b.ReportMetric(subjectCost.time/baseCost.time, "x-time")
	b.ReportMetric(subjectCost.bytes/baseCost.bytes, "x-allocated")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkTenTimesTheArguments(b *testing.B) {
	type files struct {
		Files []string `arg:""`
	}
	app := appOf(incur.Command[files, int]{Run: func(c *incur.Context[files]) (int, error) { return len(c.Args.Files), nil }})
	args := make([]string, 100_000)
	for i := range args {
		args[i] = "file" + strconv.Itoa(i)
	}
	compare(b, func() { run(b, app, args[:10_000]...) }, func() { run(b, app, args...) })
}

type row struct {
	ID     int     `json:"id"`
	Name   string  `json:"name"`
	Email  string  `json:"email"`
	Region string  `json:"region"`
	Active bool    `json:"active"`
	Score  float64 `json:"score"`
	Visits int     `json:"visits"`
	Note   string  `json:"note"`
}

func rowsOf(n int) []row {
	rows := make([]row, n)
	for i := range rows {
		rows[i] = row{i, fmt.Sprint("user ", i), fmt.Sprint("u", i, "@example.com"), "eu-west", i%2 == 0, float64(i) / 8, i % 977, "seen, twice"}
	}
	return rows
}

func BenchmarkAgainstEncodingJSON(b *testing.B) {
	rows := rowsOf(100_000)
	app := appOf(returning("", rows))
	for _, format := range []string{"json", "toon"} {
		b.Run(format, func(b *testing.B) {
			compare(b, func() {
				if _, err := json.Marshal(rows); err != nil {
					b.Fatal(err)
				}
			}, func() { run(b, app, "--format", format) })
		})
	}
}

func BenchmarkTenTimesTheRows(b *testing.B) {
	rows := rowsOf(1_000_000)
	small, large := appOf(returning("", rows[:100_000])), appOf(returning("", rows))
	for _, format := range []string{"json", "toon", "yaml", "csv"} {
		b.Run(format, func(b *testing.B) {
			compare(b, func() { run(b, small, "--format", format) }, func() { run(b, large, "--format", format) })
		})
	}
}

func BenchmarkTextTable(b *testing.B) {
	app := appOf(returning("", rowsOf(10_000)))
	compare(b, func() { run(b, app, "--json") }, func() { run(b, app, "--format=text") })
}

// BenchmarkStreamMemory samples the memory that Go holds from the system, and has not given back.
func BenchmarkStreamMemory(b *testing.B) {
	peakAt := func(items int) (peak uint64) {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		run(b, appOf(incur.Command[incur.None, user]{Stream: func(_ *bare, send func(user) error) error {
			for i := range items {
				if i%1000 == 0 {
					metrics.Read(samples)
					peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
				}
				if err := send(user{int64(i), "ana"}); err != nil {
					return err
				}
			}
			return nil
		}}))
		return peak
	}
	for b.Loop() {
		debug.FreeOSMemory()
		few, many := peakAt(100_000), peakAt(10_000_000)
		b.ReportMetric(float64(many)/1e6, "peak-MB")
		b.ReportMetric(float64(many)/float64(few), "x-peak")
	}
}

var queries = map[string]string{
	"top ten":     "--where active=true --sort -visits,name --limit 10 --fields id,name",
	"sort all":    "--sort name",
	"project all": "--where score>=0 --fields name,visits",
}

func BenchmarkQueryAgainstTheEnvelope(b *testing.B) {
	app := appOf(returning("", rowsOf(100_000)))
	for name, flags := range queries {
		b.Run(name, func(b *testing.B) { compare(b, func() { run(b, app) }, func() { run(b, app, words(flags)...) }) })
	}
}

func BenchmarkQueryOfTenTimesTheRows(b *testing.B) {
	rows := rowsOf(1_000_000)
	small, large := appOf(returning("", rows[:100_000])), appOf(returning("", rows))
	for name, flags := range queries {
		b.Run(name, func(b *testing.B) {
			compare(b, func() { run(b, small, words(flags)...) }, func() { run(b, large, words(flags)...) })
		})
	}
}
