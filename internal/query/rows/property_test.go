package rows

import (
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// sample is a value whose meaning is known before it is spelled, so that the oracle parses nothing.
type sample struct {
	class class
	size  *big.Rat
	// word is the value as a caller would type it.
	word string
	json jsonx.Value
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomSample draws from values that lie closer together than a float64 can tell.
func randomSample(random *rand.Rand, of class) sample {
	s := sample{class: of, size: new(big.Rat)}
	switch of {
	case boolean:
		s.word = oneOf(random, "false", "true")
		s.json = jsonx.Value(s.word)
	case number:
		digits := oneOf(random, big.NewInt(0), big.NewInt(9), big.NewInt(1<<53), new(big.Int).Lsh(big.NewInt(1), 130))
		digits.Add(digits, big.NewInt(random.Int64N(3))).Mul(digits, big.NewInt(oneOf[int64](random, 1, -1)))
		places := oneOf(random, 0, 0, 1, 40, 400)
		s.size.SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil))
		s.word = oneOf(random, s.size.FloatString(places), s.size.FloatString(places+2), fmt.Sprintf("%de-%d", digits, places))
		s.json = oneOf(random, jsonx.Value(s.word), jsonx.Quote(s.word))
	case instant:
		at := time.Date(2026, 1, 31, 22+random.IntN(4), 0, 0, random.IntN(2), time.UTC)
		zoned := at.In(time.FixedZone("", (random.IntN(9)-4)*3600))
		s.size.SetInt64(at.UnixNano())
		s.word = oneOf(random, zoned.Format(time.RFC3339Nano), zoned.Format("2006-01-02T15:04:05.999999999-0700"), at.Format("2006-01-02T15:04:05.999999999"))
	case span:
		hours := random.IntN(4) * 12
		s.size.SetInt64(int64(hours))
		s.word = oneOf(random, strconv.Itoa(hours)+"h", strconv.Itoa(hours*60)+"m", fmt.Sprint(float64(hours)/24, "d"))
	case text:
		s.word = oneOf(random, "a", "B", "10a", "9a", "1.2.3", "-", "2026-13-01", "0x1F")
	default:
		s.json = "null"
	}
	s.json = cmp.Or(s.json, jsonx.Quote(s.word))
	return s
}

func (a sample) compare(b sample) int {
	if a.class == b.class && (a.class == text || a.class == boolean) {
		return strings.Compare(a.word, b.word)
	}
	return cmp.Or(cmp.Compare(a.class, b.class), a.size.Cmp(b.size))
}

func randomColumn(random *rand.Rand) (samples []sample, all []jsonx.Value, indexes []int) {
	for i := range 40 {
		s := randomSample(random, oneOf(random, boolean, number, number, number, instant, span, text, absent))
		samples, all, indexes = append(samples, s), append(all, `{"v":`+s.json+`}`), append(indexes, i)
	}
	return samples, all, indexes
}

func TestAMixedColumnSortsAsTheOracleDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		samples, all, want := randomColumn(random)
		sign := oneOf(random, "", "-")
		slices.SortStableFunc(want, func(i, j int) int {
			if sign == "-" && samples[i].class != absent && samples[j].class != absent {
				i, j = j, i
			}
			return samples[i].compare(samples[j])
		})
		keys, _ := ParseSort(sign + "v")
		if got, _ := (&Query{Sort: keys}).Selector("").Select(all); !slices.Equal(got, want) {
			t.Fatalf("%sv of %s:\ngot  %v\nwant %v", sign, all, got, want)
		}
	}
}

func TestAMixedColumnMatchesAsTheOracleDoes(t *testing.T) {
	const decimals = `{"properties":{"v":{"format":"decimal"}}}`
	random := rand.New(rand.NewPCG(3, 4))
	for range 600 {
		samples, all, want := randomColumn(random)
		value, operator := randomSample(random, oneOf(random, number, number, instant, span)), oneOf(random, "=", "!=", "<", "<=", ">", ">=")
		samples, all, want = append(samples, value), append(all, `{"v":`+value.json+`}`), append(want, len(all))
		want = slices.DeleteFunc(want, func(i int) bool {
			if samples[i].class != value.class {
				return operator != "!="
			}
			order := samples[i].compare(value)
			return !map[string]bool{"=": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[operator]
		})
		if got := outcome("v"+operator+value.word, decimals, all); !strings.HasPrefix(got, fmt.Sprint(want)) {
			t.Fatalf("v%s%s of %s:\ngot  %s\nwant %v", operator, value.word, all, got, want)
		}
	}
}
