package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAPartIsConvertedBelowTheLevelsThatTheSchemaShows(t *testing.T) {
	var levels []string
	for i := range 6 {
		levels = append(levels, fmt.Sprintf(`"L%d":{"type":"object","description":%q,"properties":{"zip":{"type":"string"},"in":{"$ref":"#/components/schemas/L%d"}}}`,
			i, strings.Repeat("x", 15_000), i+1))
	}
	doc := document(
		`"/things":{"post":{"operationId":"make","requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/L0"}}}}}}`,
		`"components":{"schemas":{`+strings.Join(levels, ",")+`,"L6":{"type":"string"}}}`,
	)
	sh, _ := mounted(t, doc, answer(200, "application/json", "{}"))
	equal(t, strings.Count(call(sh, "things make --schema").Data, `"zip"`), 4)
	e2e.Contains(t, call(sh, "things make --in.in.in.in.in.zip 12345 --dry-run").Data, `{"zip":"12345"}`)
}
