// Package timetext reads times and durations as people write them.
package timetext

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Time reads RFC 3339 and its usual variants: a space for the T, no seconds, or
// an offset without its colon. A date alone is its midnight in UTC. A time of day needs a zone.
func Time(text string) (time.Time, bool) {
	const dateLength = len(time.DateOnly)
	if len(text) <= dateLength {
		at, err := time.Parse(time.DateOnly, text)
		return at, err == nil
	}
	if !strings.ContainsRune("Tt ", rune(text[dateLength])) {
		return time.Time{}, false
	}
	text = text[:dateLength] + "T" + strings.ToUpper(text[dateLength+1:])
	for _, clock := range []string{"15:04:05", "15:04"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
			if at, err := time.Parse(time.DateOnly+"T"+clock+zone, text); err == nil {
				return at, true
			}
		}
	}
	return time.Time{}, false
}

// Duration is [time.ParseDuration] with the units d, of 24 hours, and w, which come before any other.
func Duration(text string) (time.Duration, bool) {
	if d, err := time.ParseDuration(text); err == nil || !strings.ContainsAny(text, "dw") {
		return d, err == nil
	}
	rest, negative := strings.CutPrefix(text, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	weeks, rest, hasWeeks := strings.Cut(rest, "w")
	if !hasWeeks {
		weeks, rest = "0", weeks
	}
	days, rest, hasDays := strings.Cut(rest, "d")
	if !hasDays {
		days, rest = "0", days
	}
	if strings.Trim(weeks+days, "0123456789.") != "" || strings.ContainsAny(rest, "+-") {
		return 0, false
	}
	if rest == "" {
		rest = "0"
	}
	var total time.Duration
	add := func(part string, factor time.Duration) bool {
		d, err := time.ParseDuration(part)
		fits := d <= (math.MaxInt64-total)/factor
		total += d * factor
		return err == nil && fits
	}
	if !add(weeks+"h", 7*24) || !add(days+"h", 24) || !add(rest, 1) {
		return 0, false
	}
	if negative {
		total = -total
	}
	return total, true
}

// Until reads a length of time or a moment, in any of the ways that services write them.
// It returns 0 for other text, and for the past.
func Until(text string, now time.Time) time.Duration {
	// As Unix times in seconds and in milliseconds, the first two are both in 2001.
	const unixSeconds, unixMilliseconds, tooLate = 1e9, 1e12, 1e13
	var wait time.Duration
	switch number, err := strconv.ParseFloat(text, 64); {
	case err != nil:
		wait, _ = time.ParseDuration(text)
	case number >= unixMilliseconds && number < tooLate:
		wait = time.UnixMilli(int64(number)).Sub(now)
	case number >= unixSeconds && number < tooLate/1000:
		wait = time.UnixMilli(int64(number * 1000)).Sub(now)
	case number > 0 && number < unixSeconds:
		wait = time.Duration(number * float64(time.Second))
	}
	for _, layout := range []string{time.RFC3339, time.RFC1123, time.RFC850, time.ANSIC} { // The last three are those of HTTP.
		if at, err := time.Parse(layout, text); err == nil {
			wait = at.Sub(now)
		}
	}
	return max(wait, 0)
}
