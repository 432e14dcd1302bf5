package httpapi

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const loadClients = 64

// load is a real serve command and its clients, each with one connection.
type load struct {
	url     string
	clients []*http.Client
	next    atomic.Int64
	wrong   atomic.Int64
}

func newLoad(t testing.TB) *load {
	app, l := newFixture().App, &load{}
	Install(app, Options{})
	l.url, _ = launch(t, app, []string{tokenVariable + "=sesame"}, "--addr", "127.0.0.1:0")
	for range loadClients {
		client := &http.Client{Transport: &http.Transport{}}
		t.Cleanup(client.CloseIdleConnections)
		l.clients = append(l.clients, client)
	}
	return l
}

// run makes n calls from all the clients at once.
func (l *load) run(t testing.TB, n int64) {
	var made atomic.Int64
	var group sync.WaitGroup
	for _, client := range l.clients {
		group.Go(func() {
			for made.Add(1) <= n {
				if err := l.call(client, l.next.Add(1)); err != nil && l.wrong.Add(1) <= 3 {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

// call makes a POST, GET, stream or bad call that depends on id, and compares every byte of the answer.
func (l *load) call(client *http.Client, id int64) error {
	method, path, body, status := http.MethodGet, fmt.Sprintf("/echo?name=n%d&id=%[1]d", id), "", http.StatusOK
	want := fmt.Sprintf(`{"ok":true,"data":{"name":"n%d","id":%[1]d}}`+"\n", id)
	switch id % 4 {
	case 1:
		method, path, body = http.MethodPost, "/echo", fmt.Sprintf(`{"name":"n%d","id":%[1]d}`, id)
	case 2:
		path, want = fmt.Sprintf("/count?to=%d", id%5), ""
		for i := range id % 5 {
			want += fmt.Sprintf(`{"type":"chunk","data":{"port":%d}}`+"\n", i+1)
		}
		want += `{"type":"done","ok":true}` + "\n"
	case 3:
		path, status = fmt.Sprintf("/echo?name=a&id=x%d", id), http.StatusBadRequest
		message := fmt.Sprintf(`id must be an integer, not \"x%d\"`, id)
		want = failed("VALIDATION_ERROR") + fmt.Sprintf(`%s","hint":"See the command's input schema.","fieldErrors":[{"path":"id","message":"%[1]s","expected":"integer","received":"x%d"}]}}`+"\n", message, id)
	}
	r, err := http.NewRequest(method, l.url+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	r.Header = http.Header{"Content-Type": {jsonType}, "Authorization": {"Bearer sesame"}}
	response, err := client.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); err != nil || response.StatusCode != status || string(got) != want {
		return fmt.Errorf("%s %s: got %d %q (error %v), want %d %q", method, path, response.StatusCode, got, err != nil, status, want)
	}
	return nil
}

func TestConcurrentCalls(t *testing.T) { newLoad(t).run(t, 1000) }

// BenchmarkLoad makes 100,000 calls from 64 clients, and fails on a wrong
// answer or on growth. After every 10,000 it weighs the live heap of
// the process, which holds the server and the clients.
func BenchmarkLoad(b *testing.B) {
	const rounds, perRound, allowedGrowth = 10, 10_000, 1.25
	l := newLoad(b)
	var heap, goroutines []float64
	for b.Loop() {
		for range rounds {
			l.run(b, perRound)
			runtime.GC()
			runtime.GC() // the first only ages what pools hold
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			heap, goroutines = append(heap, float64(stats.HeapAlloc)), append(goroutines, float64(runtime.NumGoroutine()))
		}
	}
	growth := slices.Max(heap) / heap[0]
	b.ReportMetric(float64(l.next.Load())/b.Elapsed().Seconds(), "calls/s")
	b.ReportMetric(float64(l.wrong.Load()), "wrong")
	b.ReportMetric(heap[0]/1024, "first-KiB")
	b.ReportMetric(heap[len(heap)-1]/1024, "last-KiB")
	b.ReportMetric(growth, "peak/first")
	if growth > allowedGrowth || slices.Max(goroutines) > allowedGrowth*goroutines[0] {
		b.Errorf("memory is not flat: heap %.0f, goroutines %.0f", heap, goroutines)
	}
}
