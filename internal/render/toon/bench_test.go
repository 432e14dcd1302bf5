package toon

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
)

type benchRow struct {
	ID     int     `json:"id"`
	Name   string  `json:"name"`
	Email  string  `json:"email"`
	Region string  `json:"region"`
	Size   int64   `json:"size"`
	Score  float64 `json:"score"`
	Active bool    `json:"active"`
	Note   string  `json:"note"`
}

// BenchmarkRows reports, as x-json, the time from Go values to TOON over that of encoding/json.
func BenchmarkRows(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			rows := make([]benchRow, n)
			for i := range rows {
				name := fmt.Sprint("user", i)
				rows[i] = benchRow{i, name, name + "@example.com", "eu-west", int64(i) * 977, float64(i) / 8, i%2 == 0, "moved, then renamed"}
			}
			var baseline time.Duration
			b.ReportAllocs()
			for b.Loop() {
				v, err := jsonx.Marshal(rows)
				if err != nil {
					b.Fatal(err)
				}
				Append(nil, v)

				b.StopTimer()
				start := time.Now()
				if _, err := json.Marshal(rows); err != nil {
					b.Fatal(err)
				}
				baseline += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(baseline), "x-json")
		})
	}
}
