package tojson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// YAML converts one document, and keeps its keys' order and its numbers' digits.
func YAML(text []byte, limits Limits) ([]byte, error) {
	root, _, err := parseYAML(text, limits)
	return []byte(root), err
}

// YAMLAsWritten is [YAML], and also gives the same tree with each scalar's text as it was written, such as "0123".
func YAMLAsWritten(text []byte, limits Limits) (root, written jsonx.Value, err error) {
	root, from, err := parseYAML(text, limits)
	if err != nil || from == nil {
		return root, root, err
	}
	c := converter{budget: 2 * limits.Size, keepsText: true}
	written, err = c.convert(from, 0)
	return root, written, err
}

// parseYAML also returns the root's node, if any scalar was respelled.
func parseYAML(text []byte, limits Limits) (root jsonx.Value, respelled *yaml.Node, err error) {
	if err := checkTagDirectives(text); err != nil {
		return "", nil, err
	}
	meter := &meteredReader{text: bytes.NewReader(withKnownVersion(text)), allowance: uint64(limits.Memory)}
	dec := yaml.NewDecoder(meter)
	size := min(limits.Size, freeExpansion+maxExpansion*len(text))
	root, c := "null", converter{budget: size}
	for {
		var document yaml.Node
		switch err := dec.Decode(&document); {
		case meter.exceeded:
			return "", nil, fmt.Errorf("too large to read as YAML within the limit of %d MiB of memory; JSON can hold more", limits.Memory>>20)
		case errors.Is(err, io.EOF):
			return root, respelled, nil
		case err != nil:
			return "", nil, explain(text, err)
		}
		for _, node := range document.Content {
			v, err := c.convert(node, 0)
			switch {
			case errors.Is(err, errExpandsTooFar):
				return "", nil, fmt.Errorf("larger than the limit of %d MiB, with its aliases written out", size>>20)
			case err != nil:
				return "", nil, err
			case node.Kind == yaml.ScalarNode && node.Style == 0 && hiddenCause(text, node.Line) != nil: // All of the text became one string.
				return "", nil, hiddenCause(text, node.Line)
			case v != "null" && root != "null":
				return "", nil, fmt.Errorf("line %d: a second document; keep one, and remove the ---", node.Line)
			case v != "null":
				if root = v; c.hasRespelled {
					respelled = node
				}
			}
		}
	}
}

// withKnownVersion turns a directive %YAML 1.2 into the one that the parser takes. It reads both versions alike.
func withKnownVersion(text []byte) []byte {
	at := 0
	for line := range bytes.Lines(text) {
		if words := bytes.Fields(line[:min(len(line), 80)]); len(words) > 1 && string(words[0]) == "%YAML" && string(words[1]) == "1.2" {
			return slices.Concat(text[:at], bytes.Replace(line, words[1], []byte("1.1"), 1), text[at+len(line):])
		} else if len(words) > 0 && words[0][0] != '#' && words[0][0] != '%' {
			break
		}
		at += len(line)
	}
	return text
}

var errExpandsTooFar = errors.New("over the budget")

// Aliases may make a text freeExpansion bytes long, and beyond that maxExpansion times its own length.
const (
	freeExpansion = 16 << 20
	maxExpansion  = 100
)

type converter struct {
	// budget is charged for each node, because aliases can multiply a small file.
	budget                  int
	keepsText, hasRespelled bool
	expansions              map[aliasUse]expansion
}

// aliasUse holds the depth too, since an anchor that fits at one may be too deep at another.
type aliasUse struct {
	anchor *yaml.Node
	depth  int
}

type expansion struct {
	value jsonx.Value
	cost  int
}

// expand converts an anchor once, and charges for each use.
func (c *converter) expand(use aliasUse) (jsonx.Value, error) {
	if known, isKnown := c.expansions[use]; isKnown {
		if c.budget -= known.cost; c.budget < 0 {
			return "", errExpandsTooFar
		}
		return known.value, nil
	}
	if c.expansions == nil {
		c.expansions = map[aliasUse]expansion{}
	}
	before := c.budget
	value, err := c.convert(use.anchor, use.depth)
	c.expansions[use] = expansion{value, before - c.budget}
	return value, err
}

func (c *converter) convert(node *yaml.Node, depth int) (jsonx.Value, error) {
	const nodeCost = 8
	if c.budget -= len(node.Value) + nodeCost; c.budget < 0 {
		return "", errExpandsTooFar
	}
	if depth > jsonx.MaxDepth {
		return "", fmt.Errorf("line %d: nested deeper than the limit of %d levels", node.Line, jsonx.MaxDepth)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.expand(aliasUse{node.Alias, depth})
	case yaml.MappingNode:
		return c.mapping(node, depth)
	case yaml.SequenceNode:
		var list jsonx.Builder
		for _, child := range node.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return "", err
			}
			list.Add(item)
		}
		return list.Array(), nil
	}
	v := scalar(node)
	if v.Kind() != jsonx.Null && v.Kind() != jsonx.String && string(v) != node.Value {
		if c.hasRespelled = true; c.keepsText {
			v = jsonx.Quote(node.Value)
		}
	}
	c.budget -= max(0, len(v)-len(node.Value)-nodeCost) // escapes
	return v, nil
}

func (c *converter) mapping(node *yaml.Node, depth int) (jsonx.Value, error) {
	var object jsonx.Builder
	var merged []jsonx.Value
	seen := map[string]bool{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		c.budget -= len(jsonx.Quote(key.Value))
		value, err := c.convert(node.Content[i+1], depth+1)
		switch {
		case key.Style == 0 && startsWithOddSpace(key.Value): // The parser takes it for a part of the key, which then moves to another level.
			return "", oddSpaceAt(key.Line)
		case isMistakenList(key, node.Content[i+1]):
			return "", oddSpaceAt(node.Content[i+1].Line)
		case err != nil:
			return "", err
		case key.Kind != yaml.ScalarNode:
			return "", fmt.Errorf("line %d: a key must be plain text", key.Line)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
			for item := range value.Items() {
				merged = append(merged, item)
			}
		case seen[key.Value]:
			return "", fmt.Errorf("line %d: the key %q is repeated", key.Line, excerpt.Of(key.Value))
		default:
			seen[key.Value] = true
			object.Set(key.Value, value)
		}
	}
	for _, source := range merged {
		c.budget -= len(source) // it is copied again at each level that merges it
		for key, value := range source.Members() {
			if !seen[key] {
				seen[key] = true
				object.Set(key, value)
			}
		}
	}
	if c.budget < 0 {
		return "", errExpandsTooFar
	}
	return object.Object(), nil
}

// scalar keeps a number's digits, and reads 010 as ten, as a flag would.
func scalar(node *yaml.Node) jsonx.Value {
	switch node.ShortTag() {
	case "!!null":
		return "null"
	case "!!bool":
		if on, err := strconv.ParseBool(node.Value); err == nil {
			return jsonx.Value(strconv.FormatBool(on))
		}
	case "!!int", "!!float":
		digits := strings.ReplaceAll(node.Value, "_", "")
		if v, err := jsonx.Parse([]byte(digits)); err == nil && v.Kind() == jsonx.Number {
			return v
		}
		for _, base := range []int{10, 0} {
			if n, ok := new(big.Int).SetString(digits, base); ok {
				return jsonx.Value(n.String())
			}
		}
		if n, err := strconv.ParseFloat(digits, 64); err == nil && strings.ContainsAny(digits, "0123456789") {
			return jsonx.Value(strconv.FormatFloat(n, 'g', -1, 64))
		}
	}
	return jsonx.Quote(node.Value)
}
