package tokens

import (
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	lower class = iota
	upper
	foreign // a letter of a script other than Latin
	digit
	blank
	lineBreak
	mark
	end
)

func (c class) isLetter() bool { return c <= foreign }

// classAt returns the class and the size in bytes of the character at i.
func (c *counter) classAt(i int) (class, int) {
	if i >= len(c.text) {
		return end, 0
	}
	switch b := c.text[i]; {
	case 'a' <= b && b <= 'z':
		return lower, 1
	case 'A' <= b && b <= 'Z':
		return upper, 1
	case '0' <= b && b <= '9':
		return digit, 1
	case b == ' ' || b == '\t':
		return blank, 1
	case b == '\n' || b == '\r':
		return lineBreak, 1
	case b < utf8.RuneSelf:
		return mark, 1
	}
	switch r, size := utf8.DecodeRune(c.text[i:]); {
	case size == utf8.UTFMax || !unicode.IsLetter(r) && !unicode.IsMark(r):
		return mark, size
	case unicode.Is(unicode.Latin, r):
		return lower, size
	default:
		return foreign, size
	}
}

func scriptOf(r rune) feature {
	switch {
	case 0x0400 <= r && r <= 0x04ff:
		return cyrillic
	case 0x3040 <= r && r <= 0x309f:
		return hiragana
	case 0x30a0 <= r && r <= 0x30ff:
		return katakana
	case 0x3400 <= r && r <= 0x9fff:
		return han
	case 0xac00 <= r && r <= 0xd7af:
		return hangul
	}
	return otherLetter
}

func symbolKind(r rune) feature {
	if 0x3000 <= r && r <= 0x30ff || 0xff00 <= r && r <= 0xffef {
		return widePunctuation
	}
	return symbol
}

// traditionalSigns are frequent in Traditional Chinese and absent from Simplified
// Chinese and Japanese. They stand for the rest of their text, which costs more.
const traditionalSigns = "這們來說對會為於與從將沒發經當應關點數號體學國實樣裡麼變區參處傳讀寫顯稱檔錄啟"

// commonAfter has, for each of a to z, a bit for each letter that often follows it in English and code.
var commonAfter = [26]uint32{
	0x1febd6e, 0x1104911, 0x01a4d95, 0x11e493d, 0x0fff9ff, 0x0164931, 0x00e4110,
	0x0184111, 0x2aef87d, 0x0000000, 0x0040110, 0x11c4919, 0x014c111, 0x03e6d7d,
	0x0fefc6f, 0x11ec911, 0x0100000, 0x17efd7f, 0x11ee9b5, 0x15ef9bf, 0x00eb930,
	0x0000111, 0x0062111, 0x0088004, 0x00e8004, 0x0000010,
}

func isRarePair(a, b byte) bool {
	const toLower = 'a' - 'A'
	if a >= utf8.RuneSelf {
		return false
	}
	return commonAfter[(a|toLower)-'a']>>((b|toLower)-'a')&1 == 0
}
