package config

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// A value of two bytes can take hundreds in memory, so a file's size alone does not bound that.
const (
	maxValues     = 2_000_000
	maxContainers = 200_000
	maxYAMLMemory = 160 << 20
)

var errTooManyValues = errors.New("more than the limit of 2,000,000 keys and values, or 200,000 lists and objects")

// checkCounts refuses a document with too many parts.
func checkCounts(root jsonx.Value) error {
	if len(root) < 2*maxContainers {
		return nil
	}
	values, containers := 0, 0
	for dec := jsontext.NewDecoder(bytes.NewBufferString(string(root)), jsontext.AllowDuplicateNames(true)); ; {
		token, err := dec.ReadToken()
		if err != nil { // the end: root is valid
			return nil
		}
		switch token.Kind() {
		case '[', '{':
			containers++
		case ']', '}':
		default:
			values++
		}
		if values > maxValues || containers > maxContainers {
			return errTooManyValues
		}
	}
}
