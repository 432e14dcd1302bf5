package jsonschema

import "testing"

func TestPortablePatterns(t *testing.T) {
	for want, patterns := range map[bool][]string{
		true: {`^[a-z0-9_-]+$`, `^\d{3}(?:-\w{1,4})?$`, `a|b.*?`, `^[^\t\n]+$`, `[\w.-]`, `\bé\.\x41`, `[a\-z\]]`},
		false: {
			`[[:alpha:]]`, `(?i)a`, `(?P<n>a)`, `\Aa\z`, `\pL`, `\Q.\E`, `a{`, `a}`, `a]`, `[]a]`, `[^]a]`, `[\w-.]`, `\-`, `\_`, `\s`, `\x{41}`, `^*`, `(?=a)`, `(a`,
		},
	} {
		for _, pattern := range patterns {
			if IsPortablePattern(pattern) != want {
				t.Errorf("%s: want %t", pattern, want)
			}
		}
	}
}

func TestPortable(t *testing.T) {
	const given = `{"properties":{"pattern":true,"list":{"anyOf":[{"type":"array"}]}},"patternProperties":{"(?i)x":{}},"additionalProperties":false}`
	const want = `{"properties":{"pattern":{},"list":{"anyOf":[{"type":"array","items":{}}]}}}`
	if got := Portable(given); got != want {
		t.Errorf("got %s", got)
	}
}
