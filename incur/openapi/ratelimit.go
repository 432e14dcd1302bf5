package openapi

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/timetext"
)

// isRateLimited reports a refusal for too many requests. GitHub and Google also send those as 403.
func isRateLimited(response *http.Response, message string) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	for name, value := range limitHeaders(response.Header) {
		if strings.Contains(name, "remaining") && isUsedUp(value) {
			return true
		}
	}
	letters := names.Letters(message)
	return response.Header.Get("Retry-After") != "" || strings.Contains(letters, "ratelimit") && strings.Contains(letters, "exceeded")
}

// limitHeaders returns the headers about rate limits, by their names in lower case. The parameters of
// the IETF's RateLimit header, as in `"daily";r=0;t=30`, stand as if they were headers of their own.
func limitHeaders(header http.Header) map[string]string {
	limits := map[string]string{}
	for name := range header {
		if strings.Contains(names.Letters(name), "ratelimit") {
			limits[strings.ToLower(name)] = header.Get(name)
		}
	}
	for i, policy := range strings.Split(strings.Join(header.Values("Ratelimit"), ","), ",") {
		for param := range strings.SplitSeq(policy, ";") {
			switch key, value, _ := strings.Cut(strings.TrimSpace(param), "="); key {
			case "r":
				limits["remaining"+strconv.Itoa(i)] = value
			case "t":
				limits["reset"+strconv.Itoa(i)] = value
			case "remaining", "reset": // as in earlier drafts
				limits[key] = value
			}
		}
	}
	return limits
}

func isUsedUp(remaining string) bool {
	count, err := strconv.ParseFloat(remaining, 64)
	return err == nil && count < 1
}

// delayIn returns how long a service asks its caller to wait, or 0. Without Retry-After
// that is until the last reset of the limits that are not known to have room.
func delayIn(header http.Header) time.Duration {
	now, err := http.ParseTime(header.Get("Date")) // the server's clock, where it tells
	if err != nil {
		now = time.Now()
	}
	delay := timetext.Until(header.Get("Retry-After"), now)
	if header.Get("Retry-After") != "" {
		return delay
	}
	limits := limitHeaders(header)
	for name, reset := range limits {
		remaining, isCounted := limits[strings.Replace(strings.TrimSuffix(name, "-after"), "reset", "remaining", 1)]
		if strings.Contains(name, "reset") && (!isCounted || isUsedUp(remaining)) {
			delay = max(delay, timetext.Until(reset, now))
		}
	}
	return delay
}
