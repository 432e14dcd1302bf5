package httpapi

// What the operations of every OpenAPI document refer to.
const (
	metaRef  = `{"$ref":"#/components/schemas/Meta"}`
	errorRef = `{"$ref":"#/components/schemas/Error"}`

	sharedSchemas = `{` +
		`"Failure":{"type":"object","required":["ok","error"],"properties":{` +
		`"ok":{"type":"boolean","const":false},"error":` + errorRef + `,"meta":` + metaRef + `}},` +

		`"DoneRecord":{"type":"object","required":["type","ok"],"properties":{` +
		`"type":{"type":"string","const":"done"},"ok":{"type":"boolean","const":true},"meta":` + metaRef + `}},` +

		`"ErrorRecord":{"type":"object","required":["type","ok","error"],"properties":{` +
		`"type":{"type":"string","const":"error"},"ok":{"type":"boolean","const":false},"error":` + errorRef + `,"meta":` + metaRef + `}},` +

		`"Error":{"type":"object","required":["code","message"],"properties":{` +
		`"code":{"type":"string","description":"A stable name, such as VALIDATION_ERROR."},` +
		`"message":{"type":"string"},` +
		`"hint":{"type":"string","description":"What to do about it."},` +
		`"retryable":{"type":"boolean","description":"The same call may succeed later."},` +
		`"fieldErrors":{"type":"array","items":{"$ref":"#/components/schemas/FieldError"}},` +
		`"details":{"type":"object","additionalProperties":true}}},` +

		`"FieldError":{"type":"object","required":["path","message"],"properties":{` +
		`"path":{"type":"string"},"message":{"type":"string"},"expected":{"type":"string"},"received":{"type":"string"}}},` +

		`"Meta":{"type":"object","properties":{` +
		`"nextOffset":{"type":"integer","description":"The ` + offsetKey + ` of the next page."},` +
		`"notice":{"type":"string"},` +
		`"cta":{"type":"object","required":["commands"],"properties":{` +
		`"commands":{"type":"array","items":{"$ref":"#/components/schemas/Suggestion"}}}}}},` +

		`"Suggestion":{"type":"object","description":"A command line that makes sense next.","required":["command","argv"],"properties":{` +
		`"command":{"type":"string"},"argv":{"type":"array","items":{"type":"string"}},"description":{"type":"string"}}}}`

	sharedParameters = `{` +
		`"filter":{"name":"` + filterKey + `","in":"query","schema":{"type":"string"},` +
		`"description":"Keep only these paths of the data, as in a,b.c,items[0,3].name. The data may then lack keys that its schema requires."},` +

		`"tokenLimit":{"name":"` + limitKey + `","in":"query","schema":{"type":"integer","minimum":1},` +
		`"description":"Return the whole rows that fit in about this many tokens."},` +

		`"tokenOffset":{"name":"` + offsetKey + `","in":"query","schema":{"type":"integer","minimum":0},` +
		`"description":"Start at this row, as meta.nextOffset gives it."}}`
)
