package detect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"
)

type strs = map[string]string

func getenv(vars strs) func(string) string { return func(name string) string { return vars[name] } }

func root(files strs) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content + "\n")}
	}
	return fsys
}

func TestSignalsAndThreshold(t *testing.T) {
	const dmi = "sys/class/dmi/id/"
	desktop := strs{"DISPLAY": ":0"}
	for _, tc := range []struct {
		name, goos, virt string
		virtFails        bool
		env, files       strs
		score, virtRuns  int
	}{
		{name: "desktop", env: desktop, virt: "none"},
		{name: "wayland", env: strs{"WAYLAND_DISPLAY": "wayland-0"}},
		{name: "macOS", goos: "darwin"},
		{name: "Windows", goos: "windows"},
		{name: "console", virt: "none", score: 1, virtRuns: 1},
		{name: "desktop VM", env: desktop, virt: "kvm", score: 1},
		{name: "headless VM", virt: "kvm", score: 2, virtRuns: 1},
		{name: "failed probe", virt: "kvm", virtFails: true, score: 1, virtRuns: 1},
		{name: "ssh", env: strs{"SSH_CONNECTION": "a", "SSH_CLIENT": "b", "DISPLAY": ":10"}, score: 2},
		{name: "ssh into macOS", goos: "darwin", env: strs{"SSH_CLIENT": "b"}, score: 2},
		{name: "empty ssh variable", env: strs{"SSH_CLIENT": "", "DISPLAY": ":0"}},
		{name: "docker", files: strs{".dockerenv": ""}, score: 3},
		{name: "podman", env: desktop, files: strs{"run/.containerenv": ""}, score: 2},
		{name: "Google", env: desktop, files: strs{dmi + "product_name": "Google Compute Engine"}, score: 2},
		{name: "EC2 Nitro", env: desktop, files: strs{dmi + "sys_vendor": "Amazon EC2", dmi + "product_name": "m5.large"}, score: 2},
		{name: "EC2 Xen", env: desktop, files: strs{"sys/hypervisor/uuid": "EC2E1916-9099"}, score: 2},
		{name: "other Xen", env: desktop, files: strs{"sys/hypervisor/uuid": "11ec2916-9099"}},
		{name: "Azure", env: desktop, files: strs{dmi + "chassis_asset_tag": azureAssetTag}, score: 2},
		{name: "DigitalOcean", env: desktop, files: strs{dmi + "sys_vendor": "DigitalOcean"}, score: 2},
		{name: "Hetzner", env: desktop, files: strs{dmi + "sys_vendor": "Hetzner"}, score: 2},
		{name: "Linode", env: desktop, files: strs{dmi + "sys_vendor": "Linode"}, score: 2},
		{name: "Akamai", env: desktop, files: strs{dmi + "sys_vendor": "Akamai"}, score: 2},
		{name: "cloud counts once", env: desktop, files: strs{dmi + "sys_vendor": "Vultr", dmi + "product_name": "VULTR"}, score: 2},
		{name: "Surface", env: desktop, files: strs{dmi + "sys_vendor": "Microsoft Corporation", dmi + "product_name": "Surface Laptop 5"}},
		{name: "Surface by its full name", env: desktop, files: strs{dmi + "product_name": "Microsoft Surface Laptop, 7th Edition"}},
		{name: "Pixelbook", env: desktop, files: strs{dmi + "product_name": "Google Pixelbook"}},
		{name: "Kubernetes", env: strs{"KUBERNETES_SERVICE_HOST": "10.0.0.1"}, score: 3},
		{name: "Fargate", env: strs{"ECS_CONTAINER_METADATA_URI_V4": "set"}, score: 3},
		{name: "Chromebook", env: desktop, files: strs{dmi + "sys_vendor": "Google", dmi + "product_name": "Eve"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			runs := 0
			m := New(root(tc.files), tc.goos, func() (string, error) {
				runs++
				if tc.virtFails {
					return tc.virt, errors.New("exit status 1")
				}
				return tc.virt + "\n", nil
			})
			if got := m.IsServer(getenv(tc.env)); got != (tc.score >= 2) {
				t.Errorf("IsServer = %v at score %d", got, tc.score)
			}
			if runs != tc.virtRuns {
				t.Errorf("systemd-detect-virt ran %d times, want %d", runs, tc.virtRuns)
			}
			score := 0
			for _, signal := range m.Signals(getenv(tc.env)) {
				score += signal.Points
			}
			if score != tc.score || runs != 1 {
				t.Errorf("score = %d after %d runs, want %d after one", score, runs, tc.score)
			}
		})
	}
}

type countingFS struct{ opens int }

func (c *countingFS) Open(string) (fs.File, error) {
	c.opens++
	return nil, fs.ErrPermission
}

func TestProbesAreLazyAndRunOnce(t *testing.T) {
	fsys := &countingFS{}
	m := New(fsys, "linux", func() (string, error) { return "none", nil })
	if !m.IsServer(getenv(strs{"SSH_CLIENT": "x"})) || fsys.opens != 0 {
		t.Fatalf("an SSH session needed %d files", fsys.opens)
	}
	m.IsServer(getenv(nil))
	first := fsys.opens
	if m.IsServer(getenv(nil)) || first == 0 || fsys.opens != first {
		t.Errorf("opened %d files, then %d", first, fsys.opens)
	}
}

func TestHangingDetectVirtScoresNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "systemd-detect-virt"), []byte("#!/bin/sh\necho kvm\nexec /bin/sleep 600\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if got := virtSignal(runDetectVirt); got.Points != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestMarkers(t *testing.T) {
	for _, tc := range []struct {
		env   strs
		agent string
		ci    bool
	}{
		{env: strs{"AI_AGENT": "mine", "GEMINI_CLI": "1"}, agent: "mine"},
		{env: strs{"CODEX_SANDBOX": "seatbelt"}, agent: "codex"},
		{env: strs{"CLAUDECODE": "1", "CURSOR_TRACE_ID": "x", "REPL_ID": "x", "TERM_PROGRAM": "x", "AGENT": "x"}},
		{env: strs{"CI": "true"}, ci: true},
		{env: strs{"CI": "false"}},
		{env: strs{"CI": "0"}},
		{env: strs{"TF_BUILD": "True"}, ci: true},
		{env: strs{"CODEBUILD_BUILD_ARN": "arn:aws:codebuild"}, ci: true},
	} {
		if agent, ci := CodingAgent(getenv(tc.env)), CI(getenv(tc.env)); agent != tc.agent || ci != tc.ci {
			t.Errorf("%v: agent %q, CI %v", tc.env, agent, ci)
		}
	}
}
