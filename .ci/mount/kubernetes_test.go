//go:build unix

package mount

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/output"
)

// kube is a tool that has mounted the cluster's own document.
type kube struct {
	cluster
	app *incur.App
}

func (k kube) start(ctx context.Context, stdout io.Writer, args ...string) {
	k.app.Run(ctx, incur.Process{Args: append([]string{"api"}, args...), Env: []string{"KUBE_API_KEY=Bearer " + k.token}, Stdout: stdout})
}

// run returns the envelope of a line of words, and further ones.
func (k kube) run(t *testing.T, line string, more ...string) output.Envelope {
	var stdout bytes.Buffer
	k.start(t.Context(), &stdout, append(strings.Fields(line), more...)...)
	return decode[output.Envelope](t, stdout.Bytes())
}

type configMap struct {
	Metadata struct{ Name, ResourceVersion string }
	Data     map[string]string
}

func TestKubernetes(t *testing.T) {
	k := kube{startCluster(t), incur.New("kube", incur.Options{})}
	k.app.Add(openapi.Mount("api", openapi.Options{File: k.documentFile, BaseURL: k.url, Client: k.client}))
	t.Run("paging", k.testPaging)
	t.Run("watch", k.testWatch)
	t.Run("YAML patch", k.testPatch)
	t.Run("a Service is written back", k.testRoundTrip)
	t.Run("a client from incur new", k.testNewClient)
}

func (k kube) testPaging(t *testing.T) {
	data[object](t, k.run(t, `createCoreV1Namespace --metadata {"name":"paged"}`))
	var want []string
	for i := range 500 {
		want = append(want, fmt.Sprintf("map-%03d", i))
		data[object](t, k.run(t, `createCoreV1NamespacedConfigMap paged --metadata {"name":"`+want[i]+`"}`))
	}
	type list struct {
		Metadata struct{ ResourceVersion string }
		Items    []configMap
	}
	names := func(e output.Envelope) (all []string) {
		for _, item := range data[list](t, e).Items {
			all = append(all, item.Metadata.Name)
		}
		return all
	}

	const page = "listCoreV1NamespacedConfigMap paged --limit 37"
	first := k.run(t, page)
	if !first.Meta.More || first.Meta.Total == nil || *first.Meta.Total != len(want) {
		t.Fatalf("the first page has %+v", first.Meta)
	}
	if got := names(k.run(t, "", first.Meta.CTA.Commands[0].Argv[2:]...)); !slices.Equal(got, want[37:74]) {
		t.Errorf("the suggested call gave %v", got)
	}
	for _, flags := range []string{" --all", " --all --resource-version-match Exact --resource-version " + data[list](t, first).Metadata.ResourceVersion} {
		if all := k.run(t, page+flags); !slices.Equal(names(all), want) || all.Meta.More || all.Meta.Notice != "" {
			t.Errorf("%s gave %d rows and %+v", flags, len(names(all)), all.Meta)
		}
	}
}

func (k kube) testWatch(t *testing.T) {
	created := data[configMap](t, k.run(t, `createCoreV1NamespacedConfigMap default --metadata {"name":"watched"}`))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	events, stdout := io.Pipe()
	go func() {
		defer stdout.Close()
		k.start(ctx, stdout, "core-v1", "list-namespaced-config-map-stream", "default", "--field-selector", "metadata.name=watched")
	}()
	defer events.Close()
	lines := bufio.NewScanner(events)
	type event struct {
		Type   string
		Object configMap
	}
	next := func() event {
		lines.Scan()
		return decode[struct{ Data event }](t, lines.Bytes()).Data
	}

	if e := next(); e.Type != "ADDED" || e.Object.Metadata != created.Metadata {
		t.Fatalf("the first line is %s", lines.Bytes())
	}
	// The change is made only now, so its event proves that items come while the watch is open.
	data[object](t, k.run(t, `replaceCoreV1NamespacedConfigMap default watched --metadata {"name":"watched"} --data colour=red`))
	if e := next(); e.Type != "MODIFIED" || e.Object.Data["colour"] != "red" {
		t.Errorf("the second line is %s", lines.Bytes())
	}

	plain := k.run(t, "listCoreV1NamespacedConfigMap default --watch")
	if refused(t, plain, incur.CodeValidation); plain.Error != nil && !strings.Contains(plain.Error.Hint, "list-namespaced-config-map-stream") {
		t.Errorf("the hint is %q", plain.Error.Hint)
	}
}

func (k kube) testPatch(t *testing.T) {
	const manifest = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: applied\ndata:\n  size: \"010\" # stays text\n"
	data[object](t, k.run(t, "patchCoreV1NamespacedConfigMap default applied --content-type application/apply-patch+yaml --field-manager test", "--body="+manifest))
	if stored := decode[configMap](t, k.get("/api/v1/namespaces/default/configmaps/applied")); stored.Data["size"] != "010" {
		t.Errorf("the server has %+v", stored)
	}
}

func (k kube) testRoundTrip(t *testing.T) {
	const path = "/api/v1/namespaces/default/services/web"
	data[object](t, k.run(t, `createCoreV1NamespacedService default --metadata {"name":"web"} `+
		`--spec {"ports":[{"name":"a","port":80,"targetPort":8080},{"name":"b","port":81,"targetPort":"admin"}]}`))
	before := k.get(path)
	read := data[json.RawMessage](t, k.run(t, "readCoreV1NamespacedService default web"))
	data[object](t, k.run(t, "replaceCoreV1NamespacedService default web --input-json", string(read)))
	if after := k.get(path); !bytes.Equal(before, after) || !bytes.Contains(after, []byte(`"targetPort":8080`)) {
		t.Errorf("the Service was\n%s\nand is\n%s", before, after)
	}
}
