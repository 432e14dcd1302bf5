// Package textfile reads text in the encodings that editors and shells save it
// in, and replaces files without ever leaving them half written.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Encoding is the form in which a text was stored. The zero value is plain UTF-8.
type Encoding uint8

// The encodings that [Decode] recognizes.
const (
	UTF8 Encoding = iota
	UTF8BOM
	UTF16LE
	UTF16LEBOM
	UTF16BE
	UTF16BEBOM
)

var codecs = [...]encoding.Encoding{
	UTF8:       unicode.UTF8,
	UTF8BOM:    unicode.UTF8BOM,
	UTF16LE:    unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	UTF16LEBOM: unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM),
	UTF16BE:    unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	UTF16BEBOM: unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM),
}

// Decode returns raw as UTF-8 without a byte order mark, and the encoding that
// restores it. Line ends are left as they are, and text may share memory with
// raw. An error names the line and the fix; the caller adds the file's name.
func Decode(raw []byte) (text []byte, enc Encoding, err error) {
	// Checked first, because the little-endian mark begins with UTF-16's.
	if hasPrefix(raw, "\xff\xfe\x00\x00") || hasPrefix(raw, "\x00\x00\xfe\xff") {
		return nil, UTF8, errors.New("line 1: the text is UTF-32; save the file as UTF-8")
	}
	enc = detect(raw)
	if enc == UTF8 && utf8.Valid(raw) {
		return raw, enc, nil
	}
	// A decoder replaces what is broken, so only whole text encodes to the same bytes again.
	text = enc.decode(raw)
	if restored := enc.Encode(text); !bytes.Equal(restored, raw) {
		return nil, enc, enc.explainDamage(raw, restored)
	}
	return text, enc, nil
}

// Encode returns UTF-8 text in the form e: the inverse of [Decode].
func (e Encoding) Encode(text []byte) []byte {
	raw, _ := codecs[e].NewEncoder().Bytes(text) // Unicode's encoders accept any input.
	return raw
}

func (e Encoding) decode(raw []byte) []byte {
	text, _ := codecs[e].NewDecoder().Bytes(raw) // It fails only for want of the mark, which detect has seen.
	return text
}

// explainDamage describes the first place where raw differs from its repaired form.
func (e Encoding) explainDamage(raw, repaired []byte) error {
	at := 0
	for at < min(len(raw), len(repaired)) && raw[at] == repaired[at] {
		at++
	}
	before := e.decode(raw[:at])
	line := Line(before, len(before))
	if e != UTF8 && e != UTF8BOM {
		return fmt.Errorf("line %d: the UTF-16 text holds half a character; save the file as UTF-8", line)
	}
	for !utf8.RuneStart(repaired[at]) { // A cut character can begin as its replacement does.
		at--
	}
	return fmt.Errorf("line %d: byte 0x%02X is not valid UTF-8; save the file as UTF-8", line, raw[at])
}

// detect trusts a byte order mark. Without one, text is UTF-16 only when most
// of its byte pairs hold one zero, on the same side, and none holds two.
func detect(raw []byte) Encoding {
	switch {
	case hasPrefix(raw, "\xef\xbb\xbf"):
		return UTF8BOM
	case hasPrefix(raw, "\xff\xfe"):
		return UTF16LEBOM
	case hasPrefix(raw, "\xfe\xff"):
		return UTF16BEBOM
	case bytes.IndexByte(raw, 0) < 0:
		return UTF8
	}
	var little, big int
	for i := 0; i+1 < len(raw); i += 2 {
		switch {
		case raw[i] == 0 && raw[i+1] == 0:
			return UTF8
		case raw[i+1] == 0:
			little++
		case raw[i] == 0:
			big++
		}
	}
	switch half := len(raw) / 4; {
	case little > half:
		return UTF16LE
	case big > half:
		return UTF16BE
	}
	return UTF8
}

// Line returns the number, from 1, of the line that holds text[offset].
// An offset past the end counts as the end.
func Line(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte{'\n'})
}

func hasPrefix(raw []byte, prefix string) bool {
	return bytes.HasPrefix(raw, []byte(prefix))
}
