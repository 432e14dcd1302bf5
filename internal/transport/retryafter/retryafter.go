// Package retryafter reads how long a server asks its client to wait.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// In reads the seconds or the date of Retry-After. It returns 0 if there are none.
func In(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	at, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date")) // The server's clock counts, where it tells.
	if err != nil {
		now = time.Now()
	}
	return max(at.Sub(now), 0)
}
