package output

import (
	"math"
	"strconv"
	"time"
)

// Raw is a result that is written to stdout byte for byte, such as an archive
// or a script. A command that returns or streams it is local-only, refuses
// --json and --format, and reports its failures on stderr.
type Raw []byte

// Humanizer is a value with a form of its own in text. Other formats ignore it.
type Humanizer interface {
	Humanize() string
}

// Seconds is a length of time that encodes as a number and prints as "3.2s".
type Seconds float64

// Humanize implements [Humanizer], to the millisecond.
func (s Seconds) Humanize() string {
	nanos := float64(s) * float64(time.Second)
	if !(math.Abs(nanos) < math.MaxInt64) {
		return strconv.FormatFloat(float64(s), 'g', -1, 64) + "s"
	}
	d := time.Duration(math.Round(nanos))
	if d.Abs() < time.Millisecond {
		return d.Round(time.Microsecond).String()
	}
	return d.Round(time.Millisecond).String()
}

// Bytes is a size that encodes as a number and prints as "1.2 MB".
type Bytes int64

// Humanize implements [Humanizer], in powers of 1,000.
func (b Bytes) Humanize() string {
	size, unit := float64(b), -1
	for math.Abs(size) >= 999.95 {
		size, unit = size/1000, unit+1
	}
	if unit < 0 {
		return strconv.FormatInt(int64(b), 10) + " B"
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + "kMGTPE"[unit:unit+1] + "B"
}
