//go:build unix

package cobra

import (
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	crane "github.com/google/go-containerregistry/cmd/crane/cmd"
	images "github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/spf13/cobra"
	kustomize "sigs.k8s.io/kustomize/kustomize/v5/commands"
)

func paths(cmd *cobra.Command) [][]string {
	all := [][]string{strings.Fields(cmd.CommandPath())[1:]}
	for _, child := range cmd.Commands() {
		all = append(all, paths(child)...)
	}
	return all
}

func TestHelpIsUntouched(t *testing.T) {
	for name, root := range map[string]*cobra.Command{"kustomize": kustomize.NewDefaultCommand(), "crane": crane.Root} {
		t.Run(name, func(t *testing.T) {
			plain, hosted := newTool(t, "plain", name, nil), newTool(t, "hosted", name, nil)
			for _, path := range paths(root) {
				for _, args := range [][]string{append(slices.Clip(path), "--help"), append([]string{"help"}, path...)} {
					if want, got := plain.run(args...), hosted.run(args...); got != want || got.stdout+got.stderr == "" {
						t.Errorf("%q gave %+v, want %+v", args, got, want)
					}
				}
			}
			t.Log(len(paths(root)), "commands")
		})
	}
}

// compare runs lines in turn with the plain build and the other. One that begins with ! must fail.
func compare(t *testing.T, other, name string, files map[string]string, reset func(), lines []string) {
	results, left := map[string][]result{}, map[string]map[string]string{}
	for _, build := range []string{"plain", other} {
		reset()
		p := newTool(t, build, name, files)
		for _, line := range lines {
			results[build] = append(results[build], p.run(strings.Fields(strings.TrimPrefix(line, "!"))...))
		}
		left[build] = p.files()
	}
	for i, line := range lines {
		if got, want := results[other][i], results["plain"][i]; got != want || (got.exit != 0) != strings.HasPrefix(line, "!") {
			t.Errorf("%s gave %+v, and the plain tool %+v", line, got, want)
		}
	}
	if !maps.Equal(left["plain"], left[other]) {
		t.Error("the two builds left different files")
	}
}

var manifests = map[string]string{
	"base/kustomization.yaml": "resources: [web.yaml]\n",
	"base/web.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n" +
		"spec: {template: {spec: {containers: [{name: web, image: nginx}]}}}\n",
}

func TestKustomizeLines(t *testing.T) {
	compare(t, "hosted", "kustomize", manifests, func() {}, []string{
		"", "build base", "!build", "create --resources base", "!create", "edit set namespace prod", "edit set image nginx=nginx:1.27",
		"edit add label team:web", "edit add configmap settings --from-literal=a=1 --from-literal b=2", "edit set replicas web=3",
		"edit set nameprefix -- -x", "build", "build . -o out.yaml", "cfg count base", "cfg tree base", "cfg cat base --format=false",
		"cfg grep kind=Deployment base", "!build --json", "!bulid", "!edit set image", "--stack-trace build base", "completion bash",
		"__complete edit s", "edit",
	})
}

// newRegistry returns the address of a loopback registry, and a function that leaves only the image app:1 in it.
func newRegistry(t *testing.T) (host string, reset func()) {
	var handler atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.Handler).ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	host = server.Listener.Addr().String()
	return host, func() {
		handler.Store(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		image, err := images.Image(map[string][]byte{"hello.txt": []byte("hello")})
		must(t, err)
		must(t, images.Push(image, host+"/app:1"))
	}
}

func TestCraneLines(t *testing.T) {
	host, reset := newRegistry(t)
	lines := []string{
		"", "catalog @", "ls @/app", "ls @/app --full-ref", "digest @/app:1", "manifest @/app:1", "config @/app:1", "tag @/app:1 2", "ls -O @/app",
		"--platform linux/amd64 digest @/app:2", "!--platform a/b/c/d digest @/app:2", "export @/app:1 -", "pull @/app:1 app.tar",
		"pull @/app:1 layout --format oci", "!pull @/app:1 x --format json", "validate --tarball app.tar", "digest --tarball app.tar",
		"push app.tar @/app:3", "delete @/app:2", "!manifest @/app:2", "!ls", "!ls @/app --json", "!lss", "auth",
	}
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "@", host)
	}
	compare(t, "hosted", "crane", nil, reset, lines)
}

func TestMovedCommandKeepsItsBytes(t *testing.T) {
	host, reset := newRegistry(t)
	lines := []string{
		"tag @/app:1 sha256-ab", "ls @/app", "ls @/app --full-ref", "ls -O @/app", "ls --omit-digest-tags=false --full-ref @/app",
		"--insecure ls @/app -O", "ls --platform linux/amd64 @/app", "digest @/app:1", "--help",
	}
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "@", host)
	}
	compare(t, "moved", "crane", nil, reset, lines)
	if got := newTool(t, "moved", "crane", nil).run("ls", "-O", host+"/app", "--json").stdout; got != `{"ok":true,"data":["1"]}`+"\n" {
		t.Errorf("with --json it gave %q", got)
	}
}

func member(value any, path ...string) any {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func TestKustomizeOverMCP(t *testing.T) {
	hosted := newTool(t, "hosted", "kustomize", manifests)
	want := newTool(t, "plain", "kustomize", manifests).run("build", "base").stdout
	if got := hosted.call("build", map[string]any{"dir": "base"}); member(got, "data", "output") != want {
		t.Errorf("got %v, want the output %q", got, want)
	}
	for code, arguments := range map[string]map[string]any{"COMMAND_FAILED": {"dir": "--help"}, "VALIDATION_ERROR": {"dir": "base", "output": "x"}} {
		if got := hosted.call("build", arguments); member(got, "error", "code") != code {
			t.Errorf("%v gave %v, want %s", arguments, got, code)
		}
	}
}

func TestCraneOverMCP(t *testing.T) {
	host, reset := newRegistry(t)
	reset()
	hosted, image := newTool(t, "hosted", "crane", nil), map[string]any{"image": host + "/app:1"}
	if got := hosted.call("delete", image); member(got, "error", "code") != "CONFIRMATION_REQUIRED" {
		t.Errorf("delete gave %v", got)
	}
	if got := hosted.call("manifest", image); member(got, "data", "mediaType") != "application/vnd.docker.distribution.manifest.v2+json" {
		t.Errorf("manifest gave %v", got)
	}
}

// BenchmarkStart alternates the two builds, and reports their medians.
func BenchmarkStart(b *testing.B) {
	for _, name := range []string{"kustomize", "crane"} {
		b.Run(name, func(b *testing.B) {
			tools, times := []tool{newTool(b, "plain", name, nil), newTool(b, "hosted", name, nil)}, make([][]float64, 2)
			for b.Loop() {
				for i, p := range tools {
					start := time.Now()
					must(b, p.command("version").Run())
					times[i] = append(times[i], time.Since(start).Seconds()*1000)
				}
			}
			median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2] }
			b.ReportMetric(median(0), "plain-ms")
			b.ReportMetric(median(1)-median(0), "added-ms")
			b.ReportMetric(median(1)/median(0), "ratio")
		})
	}
}
