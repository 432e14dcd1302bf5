package openapi_test

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
)

func TestEveryCommandHasASummary(t *testing.T) {
	document := []byte(`
openapi: 3.1.0
paths:
  /tag:
    get: {summary: " ", responses: {200: {content: {application/json: {schema: {type: array}}}}}}
  /pets/{id}/photos:
    get: {deprecated: true}
    post: {description: Stores a photo. It may be large.}
  /rags:
    get: {operationId: rags_handler_rags_get, summary: Rags Handler, description: List the stores.}
    post: {operationId: add_rag_rags_post, summary: Add Rag}
`)
	for _, naming := range []openapi.Naming{openapi.ByTag, openapi.ByResource} {
		var summaries []string
		for _, c := range appOf(openapi.Options{Document: document, Naming: naming}).List(t.Context(), incur.Process{}).Commands() {
			summaries = append(summaries, c.Summary)
		}
		equal(t, strings.Join(summaries, "; "),
			"List pet photos (GET /pets/{id}/photos) (deprecated); Stores a photo; List the stores; Add Rag; List tag entries (GET /tag)")
	}
}

func TestEveryGroupHasASummary(t *testing.T) {
	tool := incurtest.New(t, appOf(openapi.Options{Naming: openapi.ByResource, Exclude: []string{"shop cart"}, Document: []byte(`
openapi: 3.1.0
tags: [{name: Pets, description: Animals for sale. And more.}, {name: Orders, description: What was bought}]
paths:
  /pets: {get: {tags: [Pets]}}
  /shop/orders: {get: {tags: [Orders]}, post: {tags: [Orders]}}
  /shop/carts: {get: {}, post: {}}
  /shop/shelves: {get: {}, post: {}}
`)}))
	for words, lines := range map[string][]string{"--help": {"pet Animals for sale", "shop order, shelf"}, "shop --help": {"order What was bought", "shelf list, create"}} {
		help := strings.Join(strings.Fields(call(tool, words).Stdout), " ")
		for _, line := range lines {
			if !strings.Contains(help, line) {
				t.Errorf("%s lacks %q: %s", words, line, help)
			}
		}
	}
}

func TestAGroupOfOneCommandHasItsSummary(t *testing.T) {
	tool := incurtest.New(t, appOf(openapi.Options{Naming: openapi.ByResource, Document: documentOf("GET /quizzes - -", "GET /pets - -")}))
	help := strings.Join(strings.Fields(call(tool, "--help").Stdout), " ")
	equal(t, strings.Contains(help, "quiz list: List quizzes"), true)
}
