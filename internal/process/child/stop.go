package child

import (
	"bytes"
	"os"
	"slices"
	"syscall"
	"time"
)

// stop sends SIGTERM to p and its descendants, and kills those that are left
// after grace. exited is closed once p has been waited for.
//
// It finds them by their parents, not by a process group of their own, which
// would cut them off from the terminal and from a signal to the tool's group.
func stop(p *os.Process, exited <-chan struct{}, grace time.Duration) {
	const pollInterval = 20 * time.Millisecond
	family := signalFamily([]*os.Process{p}, syscall.SIGTERM)
	deadline := time.After(grace)
	for waitFor := exited; ; {
		var poll <-chan time.Time
		if waitFor == nil {
			poll = time.After(pollInterval)
		}
		select {
		case <-deadline:
			signalFamily(family, os.Kill)
			return
		case <-waitFor:
			waitFor = nil
		case <-poll:
		}
		running := parents()
		if !slices.ContainsFunc(family[1:], func(p *os.Process) bool { return running[p.Pid] != 0 }) {
			return
		}
	}
}

// signalFamily signals processes and their descendants, and returns them all.
// Each is paused before its children are listed, so that it can start no more.
func signalFamily(processes []*os.Process, sig os.Signal) []*os.Process {
	processes = withDescendants(processes, pause)
	for _, p := range processes {
		if p.Signal(sig) != nil { // Windows can only kill.
			_ = p.Kill()
		}
		resume(p)
	}
	return processes
}

// withVariable returns the processes that were started with the entry "NAME=value".
func withVariable(entry string) []*os.Process {
	var found []*os.Process
	for pid := range parents() {
		if !bytes.Contains(variablesOf(pid), []byte(entry+"\x00")) {
			continue
		}
		if p, err := os.FindProcess(pid); err == nil {
			found = append(found, p)
		}
	}
	return found
}

func exists(p *os.Process) bool { return p.Signal(syscall.Signal(0)) == nil }

// withDescendants appends the descendants of processes. It calls isThere with
// each before listing its children, since the id of one that has ended may be another's.
func withDescendants(processes []*os.Process, isThere func(*os.Process) bool) []*os.Process {
	const maxDepth = 100
	there, searched := map[int]bool{}, 0
	for depth := 0; searched < len(processes) && depth < maxDepth; depth++ {
		for _, p := range processes[searched:] {
			there[p.Pid] = isThere(p)
		}
		searched = len(processes)
		for pid, parent := range parents() {
			if _, known := there[pid]; known || !there[parent] {
				continue
			}
			if p, err := os.FindProcess(pid); err == nil {
				processes = append(processes, p)
			}
		}
	}
	return processes
}
