// Package textfile reads text in the encodings that editors and shells save it
// in, and replaces files without ever leaving them half written.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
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

// Decode returns raw as UTF-8 without a byte order mark, and the encoding that
// restores it. Line ends are left as they are, and text may share memory with
// raw. An error names the line and the fix; the caller adds the file's name.
func Decode(raw []byte) (text []byte, enc Encoding, err error) {
	// Checked first, because the little-endian mark begins with UTF-16's.
	if hasPrefix(raw, "\xff\xfe\x00\x00") || hasPrefix(raw, "\x00\x00\xfe\xff") {
		return nil, UTF8, errors.New("line 1: the text is UTF-32; save the file as UTF-8")
	}
	enc = detect(raw)
	body := raw[len(enc.mark()):]
	if order := enc.order(); order != nil {
		text, err = decodeUTF16(body, order)
		return text, enc, err
	}
	if err := checkUTF8(body); err != nil {
		return nil, enc, err
	}
	return body, enc, nil
}

// Encode returns UTF-8 text in the form e: the inverse of [Decode]. The result
// may share memory with text.
func (e Encoding) Encode(text []byte) []byte {
	if e == UTF8 {
		return text
	}
	raw := []byte(e.mark())
	order := e.order()
	if order == nil {
		return append(raw, text...)
	}
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return raw
}

func (e Encoding) mark() string {
	switch e {
	case UTF8BOM:
		return "\xef\xbb\xbf"
	case UTF16LEBOM:
		return "\xff\xfe"
	case UTF16BEBOM:
		return "\xfe\xff"
	}
	return ""
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// order is nil for the UTF-8 forms.
func (e Encoding) order() byteOrder {
	switch e {
	case UTF16LE, UTF16LEBOM:
		return binary.LittleEndian
	case UTF16BE, UTF16BEBOM:
		return binary.BigEndian
	}
	return nil
}

// detect trusts a byte order mark. Without one, text is UTF-16 only when most
// of its byte pairs hold one zero, on the same side, and none holds two.
func detect(raw []byte) Encoding {
	for _, enc := range [...]Encoding{UTF8BOM, UTF16LEBOM, UTF16BEBOM} {
		if hasPrefix(raw, enc.mark()) {
			return enc
		}
	}
	if bytes.IndexByte(raw, 0) < 0 {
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

func decodeUTF16(raw []byte, order byteOrder) ([]byte, error) {
	text := make([]byte, 0, len(raw)/2)
	for len(raw) >= 2 {
		r, size := rune(order.Uint16(raw)), 2
		if utf16.IsSurrogate(r) {
			if len(raw) < 4 {
				break
			}
			if r, size = utf16.DecodeRune(r, rune(order.Uint16(raw[2:]))), 4; r == utf8.RuneError {
				break
			}
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	if len(raw) > 0 {
		return nil, fmt.Errorf("line %d: the UTF-16 text holds half a character; save the file as UTF-8", Line(text, len(text)))
	}
	return text, nil
}

func checkUTF8(text []byte) error {
	if utf8.Valid(text) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Errorf("line %d: byte 0x%02X is not valid UTF-8; save the file as UTF-8", Line(text, i), text[i])
		}
		i += size
	}
}

// Line returns the number, from 1, of the line that holds text[offset].
// An offset past the end counts as the end.
func Line(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte{'\n'})
}

func hasPrefix(raw []byte, prefix string) bool {
	return bytes.HasPrefix(raw, []byte(prefix))
}
