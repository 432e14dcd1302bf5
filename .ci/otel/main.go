// Command traced exports its spans through the OpenTelemetry SDK's batch exporter.
package main

import (
	"context"
	"fmt"
	"log"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/middleware/otel"
)

type args struct {
	End string `arg:"" enum:"success,failure,signal"`
}

func main() {
	exporter, err := otlptracehttp.New(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	app := incur.New("traced", incur.Options{})
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	app.OnExit(provider.Shutdown)
	app.Use(otel.Trace(otel.Options{Provider: provider}))
	app.Add(incur.Command[args, bool]{Name: "work", Run: work})
	mcp.Install(app, mcp.Options{})
	app.Main()
}

func work(c *incur.Context[args]) (bool, error) {
	switch c.Args.End {
	case "failure":
		return false, &incur.Error{Code: "BROKE"}
	case "signal":
		fmt.Fprintln(c.Stderr(), "waiting")
		<-c.Context().Done()
	}
	return true, c.Context().Err()
}
