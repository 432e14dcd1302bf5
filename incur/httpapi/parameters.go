package httpapi

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
)

// sharedParameters are those that the operations of every OpenAPI document refer to.
const sharedParameters = `{` +
	`"filter":{"name":"` + filterKey + `","in":"query","schema":{"type":"string"},` +
	`"description":"Keep only these paths of the data, as in a,b.c,items[0,3].name. The data may then lack keys that its schema requires."},` +

	`"tokenLimit":{"name":"` + limitKey + `","in":"query","schema":{"type":"integer","minimum":1},` +
	`"description":"Return the whole rows that fit in about this many tokens."},` +

	`"tokenOffset":{"name":"` + offsetKey + `","in":"query","schema":{"type":"integer","minimum":0},` +
	`"description":"Start at this row, as meta.nextOffset gives it."}}`

// viewParameter explains "_view" once, for the query and the body alike.
func viewParameter(app *incur.App) jsonx.Value {
	return object(
		member{"name", text(view.Key)}, member{"in", `"query"`}, member{"description", text(view.Guide(app.Transforms(true)))},
		member{"content", object(media(jsonType, `{"type":"object"}`))},
	)
}
