//go:build unix

package mount

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
)

const maxHandWrittenLines = 60

// additions are the lines that join testdata/kube.go to the files of incur new.
var additions = []struct{ file, after, lines string }{
	{"api.go", "openapi.Options{\n", "Parameters: parameters,\nOperations: operations,\n"},
	{"main.go", "mountAPI())\n", "app.Add(scope)\naddRollout(app)\n"},
}

// buildClient makes a client of the cluster's document as its author would, and counts each line that they write.
func buildClient(t *testing.T, c cluster) tool {
	dir := filepath.Join(t.TempDir(), "kube")
	run := func(in, program string, args ...string) {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = in
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, said)
		}
	}
	run(".", filepath.Join(os.Getenv("TOOLS"), "incur"), "new", dir, "--openapi", c.documentFile, "--replace", must(filepath.Abs("../..")))

	handWritten := string(must(os.ReadFile("testdata/kube.go")))
	writeFile(t, filepath.Join(dir, "kube.go"), []byte(handWritten))
	for _, addition := range additions {
		path := filepath.Join(dir, addition.file)
		before, rest, found := strings.Cut(string(must(os.ReadFile(path))), addition.after)
		if !found {
			t.Fatalf("%s has no %q", addition.file, addition.after)
		}
		writeFile(t, path, []byte(before+addition.after+addition.lines+rest))
		handWritten += addition.lines
	}
	lines := strings.Count(handWritten, "\n")
	t.Logf("the client has %d hand-written lines", lines)
	if lines > maxHandWrittenLines {
		t.Errorf("that is more than %d", maxHandWrittenLines)
	}

	client := newTool(t, "kube")
	client.path = filepath.Join(dir, "kube")
	run(dir, "go", "build", "-o", client.path, ".")
	return client
}

// testNewClient gives the client no token, so only its certificate can let it in.
func (k kube) testNewClient(t *testing.T) {
	client := buildClient(t, k.cluster)
	succeed := func(line string) { t.Helper(); data[object](t, client.run(line)) }

	untrusted := client.run("api namespace list --base-url " + k.url)
	if untrusted.OK || !strings.Contains(untrusted.Error.Hint, "--ca-file") {
		t.Errorf("without the CA: %+v", untrusted.Error)
	}
	refused(t, client.run("api namespace list --base-url "+k.url+" --ca-file "+k.caFile), "API_ERROR")

	succeed("auth login --profile prod --base-url " + k.url + " --ca-file " + k.caFile + " --client-cert " + k.clientFile)
	succeed("config set namespace shop --profile prod")
	succeed("profile use prod")
	succeed("api namespace create --metadata.name shop")

	const maps, web = "/api/v1/namespaces/shop/configmaps", "/apis/apps/v1/namespaces/shop/deployments/web"
	const settings = "size: 010\nname: é\n"
	writeFile(t, filepath.Join(client.dir, "settings"), []byte(settings))
	succeed("api config-map create --metadata.name demo --metadata.labels.app.kubernetes.io/name=web --data.version=1.10 --from-file data.app.yaml=settings")
	if stored := decode[configMap](t, k.get(maps+"/demo")); stored.Data["version"] != "1.10" || stored.Data["app.yaml"] != settings {
		t.Errorf("the server has %+v", stored)
	}
	refused(t, client.run("api config-map get demo -n default"), "API_ERROR")
	if table := client.stdout("api", "config-map", "ls", "--selector", "app.kubernetes.io/name=web", "--format", "csv", "--fields", "metadata.name"); table != "metadata.name\ndemo\n" {
		t.Errorf("the table is %q", table)
	}

	type mapList struct{ Items []configMap }
	if raw := client.run("api request get " + maps); len(data[mapList](t, raw).Items) != 1 || raw.Meta.More {
		t.Errorf("a raw request gave %s and %+v", raw.Data, raw.Meta)
	}
	refused(t, client.run("api request get /api/v1/watch/namespaces/shop/configmaps"), incur.CodeValidation)

	succeed("api apps deployment create --metadata.name web --spec.selector.matchLabels.app=web --spec.template.metadata.labels.app=web " +
		"--spec.template.spec.containers.0.name=web --spec.template.spec.containers.0.image=nginx")
	countMaps := func() int { return len(decode[mapList](t, k.get(maps)).Items) }
	before := k.get(web)
	succeed("api apps deployment rollout web --dry-run")
	if after := k.get(web); !bytes.Equal(before, after) || countMaps() != 1 {
		t.Errorf("the dry run left %d config maps and %s", countMaps(), after)
	}
	succeed("api apps deployment rollout web")
	if after := k.get(web); !bytes.Contains(after, []byte("restartedAt")) || countMaps() != 2 {
		t.Errorf("the rollout left %d config maps and %s", countMaps(), after)
	}
}
