package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

const (
	nodeEvery  = 10 // Node takes part in one round out of this many
	memoryRuns = 5
)

// measure runs the trials in rounds, each in a new order, so that neither a
// change of load nor a heavy neighbour favours one of them.
func measure(w *rig.Workspace, trials []*trial, rounds int) error {
	for round := range rounds {
		for _, i := range rand.Perm(len(trials)) {
			if t := trials[i]; t.framework != npmIncur || round%nodeEvery == 0 {
				if err := t.time(w.Command(t.line()...)); err != nil {
					return fmt.Errorf("%s: %w", strings.Join(t.line(), " "), err)
				}
			}
		}
	}
	for _, t := range trials {
		if t.task != result {
			continue
		}
		peaks := make([]float64, memoryRuns)
		for i := range peaks {
			peaks[i] = peakMemory(w, t.line())
		}
		t.peak = median(peaks)
	}
	return nil
}

// time records one run, from starting the process to reaping it.
func (t *trial) time(cmd *exec.Cmd) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	cmd.Stdout, cmd.Stderr = w, w
	start := time.Now()
	if err := errors.Join(cmd.Start(), w.Close()); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, r)
	if err := errors.Join(err, cmd.Wait()); err != nil {
		return err
	}
	t.wall = append(t.wall, time.Since(start).Seconds()*1000)
	t.cpu = append(t.cpu, (cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()*1000)
	return nil
}

// peakMemory returns the most bytes that argv had resident, or 0 without
// time(1). A child's ru_maxrss starts at its parent's, so the parent must be
// smaller than any Go program, as time(1) is and we are not.
func peakMemory(w *rig.Workspace, argv []string) float64 {
	const label = "maximum resident set size"
	flags, unit := []string{"-f", "%M " + label}, 1024.0
	if runtime.GOOS == "darwin" {
		flags, unit = []string{"-l"}, 1
	}
	var stderr strings.Builder
	cmd := w.Command(slices.Concat([]string{"/usr/bin/time"}, flags, argv)...)
	cmd.Stderr = &stderr
	if cmd.Run() != nil {
		return 0
	}
	for line := range strings.Lines(stderr.String()) {
		if number, _, found := strings.Cut(line, label); found {
			peak, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
			return peak * unit
		}
	}
	return 0
}

func median(values []float64) float64 { return quantile(values, 0.5) }

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	low := int(at)
	return sorted[low] + (at-float64(low))*(sorted[min(low+1, len(sorted)-1)]-sorted[low])
}
