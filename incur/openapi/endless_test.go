package openapi_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

var cluster = document(`
	"/{space}/pods":{"parameters":[{"$ref":"#/components/parameters/w"}],"get":{"operationId":"listPods","tags":["pod"],`+returns(jsonType)+`,
		"parameters":[{"name":"timeoutSeconds","in":"query","schema":{"type":"integer"}}]}},
	"/log":{"get":{"operationId":"podLog","tags":["pod"],`+describes(`{"type":"string"}`)+`,
		"parameters":[{"name":"follow","in":"query","schema":{"type":"boolean"}}]}},
	"/stats":{"get":{"operationId":"podStats","tags":["pod"],`+returns(jsonType)+`,
		"parameters":[{"name":"stream","in":"query","schema":{"type":"boolean","default":true}}]}},
	"/taken":{"get":{"operationId":"podStatsStream","tags":["pod"],
		"parameters":[{"name":"stream","in":"query","schema":{"type":"boolean"}},{"name":"watch","in":"query","schema":{"type":"string"}}]}}`,
	`"components":{"parameters":{"w":{"name":"watch","in":"query","schema":{"type":"boolean"}}}}`)

// neverEnds sends a body, and then nothing until the client leaves.
func neverEnds(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer(http.StatusOK, contentType, body)(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func TestAnEndlessAnswerGetsACommandThatTakesNoName(t *testing.T) {
	equal(t, commands(appOf(openapi.Options{Document: cluster})),
		"pod list, pod list-stream, pod log, pod log-stream, pod stats, pod stats-stream-2, pod stats-stream")
}

func TestAnEndlessAnswerComesItemByItem(t *testing.T) {
	for _, tc := range []struct{ line, sent, body, address, want string }{
		{"pod list-stream a", jsonType, "{\"n\":1}\n{\n \"n\": 2\n}\n", "/a/pods?watch=true", `[{"n":1},{"n":2}]`},
		{"pod log-stream", "text/plain", "  12\n{\"error\":\n", "/log?follow=true", `["  12","{\"error\":"]`},
		{"pod stats-stream-2", jsonType, "{}\n{}\n", "/stats?stream=true", `[{},{}]`},
	} {
		sh, s := mounted(t, cluster, neverEnds(tc.sent, tc.body))
		r := call(sh, tc.line+" --limit 2")
		equal(t, outcome(r), tc.want)
		equal(t, s.only(t, r).URL.String(), tc.address)
	}
}

func TestOneResultDoesNotWaitForAnEndlessAnswer(t *testing.T) {
	index, err := openapi.Compile(t.Context(), openapi.Options{Document: cluster})
	equal(t, err, nil)
	withoutStreams := regexp.MustCompile(`(?m)^.*\t\d+s\n`).ReplaceAll(index, nil) // as earlier releases compiled it
	for line, tc := range map[string]struct {
		doc  []byte
		want string
	}{
		"pod list a --watch": {index, `"argv":["tool","api","pod","list-stream","--input-json","{\"space\":\"a\"}"]`},
		"pod stats":          {cluster, "Use api pod stats-stream-2 to get each item as it comes, or set stream to false."},
		"pod log --follow":   {withoutStreams, "compiling its index again"},
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			sh, _ := mounted(t, tc.doc, neverEnds(jsonType, ""))
			e2e.Contains(t, call(sh, line).Stdout, incur.CodeValidation, tc.want)
		})
	}
}

func TestAWatchThatEndsIsOneResult(t *testing.T) {
	sh, _ := mounted(t, cluster, closesAfter(jsonType, "{}\n{}\n"))
	equal(t, outcome(call(sh, "pod list a --watch")), "[{},{}]")
}

func TestASlowAnswerThatMustEndIsWaitedFor(t *testing.T) {
	for _, line := range []string{"pod list a --watch --timeout-seconds 3", "pod list a", "pod stats --stream=false"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			sh, _ := mounted(t, cluster, func(w http.ResponseWriter, r *http.Request) {
				ctx, cancel := context.WithTimeout(r.Context(), 2200*time.Millisecond)
				defer cancel()
				neverEnds(jsonType, "{}\n{}\n")(w, r.WithContext(ctx))
			})
			equal(t, outcome(call(sh, line)), "[{},{}]")
		})
	}
}

func TestAnAuthorMakesAnOperationAStream(t *testing.T) {
	s := newService(t, neverEnds(jsonType, "{}\n"))
	opts := openapi.Options{Document: operation("get", "/v", returns(jsonType)), BaseURL: s.URL, Operations: map[string]openapi.Operation{"op": {Stream: true}}}
	equal(t, outcome(call(incurtest.New(t, appOf(opts)), "op --limit 1")), "[{}]")
	opts.Operations["op"] = openapi.Operation{Stream: true, Download: true}
	equal(t, strings.Contains(appOf(opts).Check().Error(), "only one of"), true)
}
