package output_test

import (
	"fmt"

	"github.com/incurgo/incur-go/output"
)

type file struct {
	Name string       `json:"name"`
	Size output.Bytes `json:"size"`
}

var files = []file{{"index.html", 1200}, {"app.js", 48_000}}

func ExampleMarshal() {
	for _, format := range []output.Format{output.JSON, output.TOON, output.CSV} {
		text, _ := output.Marshal(files, format)
		fmt.Print(string(text))
	}
	// Output:
	// [{"name":"index.html","size":1200},{"name":"app.js","size":48000}]
	// [2]{name,size}:
	//   index.html,1200
	//   app.js,48000
	// name,size
	// index.html,1200
	// app.js,48000
}

func ExampleView() {
	view := output.View{Width: 80}
	view.Line("%s in %s", output.Good.Paint("Uploaded"), output.Seconds(3.2).Humanize())
	view.Data(files)
	text, _ := view.Bytes()
	fmt.Print(string(text))
	// Output:
	// Uploaded in 3.2s
	// name           size
	// ──────────  ───────
	// index.html   1.2 kB
	// app.js      48.0 kB
}

func ExampleComputed() {
	type server struct{ Busy, Cores int }
	columns := []output.Column{
		{Title: "load", Text: output.Computed(func(s server) string { return fmt.Sprintf("%d of %d", s.Busy, s.Cores) })},
		{Path: "disk", As: output.AsSize, OnRequest: true},
	}

	fmt.Println(columns[0].Text([]byte(`{"busy":3,"cores":4}`)))
	// Output: 3 of 4 <nil>
}
