package textfile

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	for _, tt := range []struct {
		name, raw, text string
		enc             Encoding
	}{
		{"empty", "", "", UTF8},
		{"plain", "é\r\n", "é\r\n", UTF8},
		{"stray NUL", "a\x00bc", "a\x00bc", UTF8},
		{"mark only", "\xef\xbb\xbf", "", UTF8BOM},
		{"UTF-16 mark only", "\xff\xfe", "", UTF16LEBOM},
		{"Notepad", "\xef\xbb\xbf{}\r\n", "{}\r\n", UTF8BOM},
		{"PowerShell", "\xff\xfe\xe9\x00\x3d\xd8\x00\xde\r\x00\n\x00", "é😀\r\n", UTF16LEBOM},
		{"big-endian", "\xfe\xff\x00a\xff\xfd", "a\ufffd", UTF16BEBOM},
		{"unmarked little-endian", "{\x00\x00\x4e}\x00", "{一}", UTF16LE},
		{"unmarked big-endian", "\x00{\x00}", "{}", UTF16BE},
	} {
		t.Run(tt.name, func(t *testing.T) {
			text, enc, err := Decode([]byte(tt.raw))
			if err != nil || string(text) != tt.text || enc != tt.enc {
				t.Fatalf("Decode = %q, %v, %v; want %q, %v", text, enc, err, tt.text, tt.enc)
			}
			if raw := enc.Encode(text); string(raw) != tt.raw {
				t.Errorf("Encode = %q, want %q", raw, tt.raw)
			}
		})
	}
}

func TestDecodeNamesLineAndFix(t *testing.T) {
	for raw, want := range map[string]string{
		"a\r\nb\r\ncaf\xe9":             "line 3: byte 0xE9 is not valid UTF-8",
		"\xef\xbb\xbf\ufffd\n\xff":      "line 2: byte 0xFF",
		"a\n\xef\xbf":                   "line 2: byte 0xEF",
		"\xff\xfe\n\x00a":               "line 2: the UTF-16 text holds half a character",
		"\xff\xfe\x3d\xd8a\x00":         "line 1: the UTF-16 text",
		"\xfe\xff\x00\n\x00\n\xd8\x3d":  "line 3: the UTF-16 text",
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
	} {
		_, _, err := Decode([]byte(raw))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), "save the file as UTF-8") {
			t.Errorf("Decode(%q) = %v, want %q and the fix", raw, err, want)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"a", "\xef\xbb\xbfa", "\xff\xfe\x3d\xd8\x00\xde", "\x00a\x00b"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, enc, err := Decode(raw)
		if err == nil && (!utf8.Valid(text) || !bytes.Equal(enc.Encode(text), raw)) {
			t.Errorf("%q decodes to %q, which encodes to %q", raw, text, enc.Encode(text))
		}
	})
}
