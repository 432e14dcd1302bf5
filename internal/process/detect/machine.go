// Package detect tells a server from a personal machine, and recognises CI
// systems and coding agents by their variables.
package detect

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Threshold is the score from which a machine counts as a server.
const Threshold = 2

const virtTimeout = time.Second

// Signal is one piece of evidence. Points is zero when it did not fire.
type Signal struct {
	Name     string
	Points   int
	Evidence string
}

// Machine probes one machine, each probe at most once and only when asked.
// It is safe for concurrent use.
type Machine struct {
	goos                   string
	container, cloud, virt func() Signal
}

// Host returns the machine this process runs on.
func Host() *Machine { return New(os.DirFS("/"), runtime.GOOS, runDetectVirt) }

// New returns a machine with the given root file system. detectVirt stands
// for running systemd-detect-virt.
func New(root fs.FS, goos string, detectVirt func() (string, error)) *Machine {
	return &Machine{
		goos:      goos,
		container: sync.OnceValue(func() Signal { return containerFileSignal(root) }),
		cloud:     sync.OnceValue(func() Signal { return cloudSignal(root) }),
		virt:      sync.OnceValue(func() Signal { return virtSignal(detectVirt) }),
	}
}

// IsServer reports whether the signals reach [Threshold]. It stops probing
// as soon as the answer is certain.
func (m *Machine) IsServer(getenv func(string) string) bool {
	score := sshSignal(getenv).Points + m.displaySignal(getenv).Points
	for _, probe := range []func() Signal{func() Signal { return m.containerSignal(getenv) }, m.cloud} {
		if score < Threshold {
			score += probe().Points
		}
	}
	if score == Threshold-1 {
		score += m.virt().Points
	}
	return score >= Threshold
}

// Signals runs every probe.
func (m *Machine) Signals(getenv func(string) string) []Signal {
	return []Signal{sshSignal(getenv), m.containerSignal(getenv), m.displaySignal(getenv), m.cloud(), m.virt()}
}

func sshSignal(getenv func(string) string) Signal {
	if name := firstSet(getenv, "SSH_CONNECTION", "SSH_CLIENT"); name != "" {
		return Signal{"ssh", 2, name + " is set"}
	}
	return Signal{"ssh", 0, "not an SSH session"}
}

func (m *Machine) displaySignal(getenv func(string) string) Signal {
	if m.goos == "darwin" || m.goos == "windows" {
		return Signal{"headless", 0, "not counted on " + m.goos}
	}
	if name := firstSet(getenv, "DISPLAY", "WAYLAND_DISPLAY"); name != "" {
		return Signal{"headless", 0, name + " is set"}
	}
	return Signal{"headless", 1, "neither DISPLAY nor WAYLAND_DISPLAY is set"}
}

// containerSignal also reads the variables of platforms whose runtimes leave no marker file.
func (m *Machine) containerSignal(getenv func(string) string) Signal {
	if name := firstSet(getenv, "KUBERNETES_SERVICE_HOST", "ECS_CONTAINER_METADATA_URI_V4"); name != "" {
		return Signal{"container", 2, name + " is set"}
	}
	return m.container()
}

func containerFileSignal(root fs.FS) Signal {
	for _, marker := range []string{".dockerenv", "run/.containerenv"} {
		if _, err := fs.Stat(root, marker); err == nil {
			return Signal{"container", 2, "/" + marker + " exists"}
		}
	}
	return Signal{"container", 0, "no container marker file"}
}

func virtSignal(detectVirt func() (string, error)) Signal {
	out, err := detectVirt()
	switch kind := strings.TrimSpace(out); {
	case kind == "none":
		return Signal{"virtualization", 0, "systemd-detect-virt prints none"}
	case err != nil || kind == "":
		return Signal{"virtualization", 0, "systemd-detect-virt is missing or gave no answer"}
	default:
		return Signal{"virtualization", 1, "systemd-detect-virt prints " + kind}
	}
}

func runDetectVirt() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), virtTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "systemd-detect-virt")
	cmd.WaitDelay = 50 * time.Millisecond // a grandchild may keep the pipe open
	out, err := cmd.Output()
	return string(out), err
}

func firstSet(getenv func(string) string, names ...string) string {
	for _, name := range names {
		if getenv(name) != "" {
			return name
		}
	}
	return ""
}
