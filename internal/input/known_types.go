package input

import (
	"encoding"
	"errors"
	"io/fs"
	"net/netip"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// This file reads the standard library's types that have a usual spelling, but no UnmarshalText.

func unmarshalText(dst reflect.Value, text string) error {
	if isIPNet(dst.Type()) {
		return parseIPNet(dst, text)
	}
	if u, ok := dst.Addr().Interface().(*url.URL); ok {
		return parseURL(u, text)
	}
	return dst.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
}

// parseURL refuses HOST:PORT, whose host would be taken for a scheme.
func parseURL(u *url.URL, text string) error {
	authority, _, _ := strings.Cut(text, "/")
	colon := strings.LastIndexByte(authority, ':')
	_, notPort := strconv.ParseUint(authority[colon+1:], 10, 16)
	host := strings.ToLower(authority[:max(colon, 0)])
	isHost := host != "" && (host[0] == '[' || !strings.Contains(host, ":")) && !slices.Contains([]string{"tel", "sms", "fax"}, host)
	if isHost && notPort == nil {
		return errors.New("it needs a scheme, as in http://" + text)
	}
	return u.UnmarshalBinary([]byte(text))
}

// isIPNet goes by name, because importing package net would link its resolver into every tool.
func isIPNet(t reflect.Type) bool { return t.PkgPath() == "net" && t.Name() == "IPNet" }

// parseIPNet gives the network of net.ParseCIDR.
func parseIPNet(dst reflect.Value, text string) error {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return errors.New("a network such as 10.0.0.0/8")
	}
	ip := prefix.Masked().Addr().AsSlice()
	mask := make([]byte, len(ip))
	for bit := range prefix.Bits() {
		mask[bit/8] |= 0x80 >> (bit % 8)
	}
	dst.FieldByName("IP").SetBytes(ip)
	dst.FieldByName("Mask").SetBytes(mask)
	return nil
}

func (t *Type) isFileMode() bool { return t.Go == reflect.TypeFor[fs.FileMode]() }

// parseFileMode reads a number with a leading zero as octal.
func parseFileMode(dst reflect.Value, text string) (reason string) {
	digits, isOctal := strings.CutPrefix(text, "0")
	if !isOctal || digits == "" {
		return parseInteger(dst, text)
	}
	mode, err := strconv.ParseUint(strings.TrimPrefix(digits, "o"), 8, 32)
	if err != nil {
		return "must be an octal mode such as 0644"
	}
	dst.SetUint(mode)
	return ""
}

// isModeInDecimal reports a mode such as 644, which is no set of permissions unless it is read as octal.
func isModeInDecimal(dst reflect.Value, text string) bool {
	return len(text) == len("644") && dst.Uint() > uint64(fs.ModePerm) && strings.Trim(text, "01234567") == ""
}

// isFile reports incur.File, which cannot be imported here.
func (t *Type) isFile() bool {
	return t.Go.Name() == "File" && t.Go.PkgPath() == strings.TrimSuffix(reflect.TypeFor[Type]().PkgPath(), "internal/input")+"incur"
}
