// Package otel gives each call an OpenTelemetry span. It links only the API; the
// SDK and the exporter are the author's choice.
package otel

import (
	"context"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/tracing"
)

// Options configures [Trace]. Every field may be left out.
type Options struct {
	// Provider defaults to the global one. Give its Shutdown to [incur.App.OnExit], or a batch of spans is lost at exit.
	Provider trace.TracerProvider
}

// Trace runs each call in a span named for its command. The span continues the trace
// of the header traceparent, of MCP's _meta or, for a caller who is not on the network,
// of the variable TRACEPARENT. [incur.Call.Exec] and mounted services pass it on.
//
// It records no argument. A failure sets the span's status, and error.type to its code.
func Trace(opts Options) incur.Middleware {
	if opts.Provider == nil {
		opts.Provider = otel.GetTracerProvider()
	}
	tracer := opts.Provider.Tracer("github.com/incurgo/incur-go/middleware/otel")
	w3c := propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})
	return func(c *incur.Call, next incur.Next) (any, error) {
		kind := trace.SpanKindServer
		if c.Transport == "cli" {
			kind = trace.SpanKindInternal
		}
		ctx, span := tracer.Start(w3c.Extract(c.Context(), incoming(c)), c.Command, trace.WithSpanKind(kind), trace.WithAttributes(
			attribute.String("incur.command", c.Command), attribute.String("incur.transport", c.Transport),
			attribute.Bool("incur.agent", c.Agent), attribute.Bool("incur.dry_run", c.DryRun),
		))
		defer span.End()
		outgoing := propagation.MapCarrier{}
		w3c.Inject(ctx, outgoing)
		result, err := next(c.WithContext(tracing.With(ctx, tracing.Fields(outgoing))))
		if e := incur.AsError(err); e != nil {
			span.SetAttributes(attribute.String("error.type", e.Code))
			span.SetStatus(codes.Error, e.Message)
		}
		return result, err
	}
}

// incoming is empty where the context has a span already, as under an instrumented HTTP server.
func incoming(c *incur.Call) propagation.MapCarrier {
	fields, get := propagation.MapCarrier{}, c.Header
	if isTraced(c.Context()) && c.Transport != "mcp" {
		return fields
	}
	if c.Header("traceparent") == "" && !c.Remote {
		get = func(name string) string { return c.Env.Get(strings.ToUpper(name)) }
	}
	for _, name := range tracing.Names() {
		fields[name] = get(name)
	}
	return fields
}

func isTraced(ctx context.Context) bool { return trace.SpanContextFromContext(ctx).IsValid() }
