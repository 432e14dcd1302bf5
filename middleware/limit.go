package middleware

import (
	"fmt"
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/incurgo/incur-go/incur"
)

// The codes of the refusals of [RateLimit] and [MaxConcurrent].
const (
	CodeRateLimited = "RATE_LIMITED"
	CodeBusy        = "BUSY"
)

// RateLimit admits bursts of up to calls, and as many again in each period. It refuses
// any more with RATE_LIMITED, status 429 and the time to wait. Each value of caller, such as
// a user or [CallerIP], has an allowance of its own; with nil, all share one.
//
// It counts in memory, so it limits a server's calls, not separate runs of a tool.
// An inner call is part of its outer one. It panics unless calls and period are positive.
func RateLimit(calls int, period time.Duration, caller func(c *incur.Call) string) incur.Middleware {
	if calls <= 0 || period <= 0 {
		panic("middleware: RateLimit needs a positive number of calls and a positive period")
	}
	all := allowances{burst: calls, refill: rate.Limit(float64(calls) / period.Seconds()), byCaller: map[string]*rate.Limiter{}}
	var passed incur.Key[bool]
	return func(c *incur.Call, next incur.Next) (any, error) {
		if passed.Get(c) {
			return next(c)
		}
		who := ""
		if caller != nil {
			who = caller(c)
		}
		if wait := all.take(who); wait > 0 {
			return nil, &incur.Error{
				Code: CodeRateLimited, Message: fmt.Sprintf("the allowance of %d in %s is used up, so nothing was run", calls, period),
				RetryAfter: wait, HTTPStatus: 429,
			}
		}
		return next(passed.With(c, true))
	}
}

// CallerIP returns the IP address of a caller on the network, or of the proxy in between, and otherwise "".
func CallerIP(c *incur.Call) string {
	if address, err := netip.ParseAddrPort(c.RemoteAddr); err == nil {
		return address.Addr().String()
	}
	return c.RemoteAddr
}

type allowances struct {
	burst  int
	refill rate.Limit

	mu       sync.Mutex
	byCaller map[string]*rate.Limiter
	// sweepAt is the number of callers at which those with a whole allowance are forgotten.
	sweepAt int
}

// take returns 0 if who may make a call, and otherwise how long that will take.
func (a *allowances) take(who string) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	if len(a.byCaller) >= a.sweepAt {
		maps.DeleteFunc(a.byCaller, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(a.burst) })
		a.sweepAt = 2*len(a.byCaller) + 1
	}
	if a.byCaller[who] == nil {
		a.byCaller[who] = rate.NewLimiter(a.refill, a.burst)
	}
	reserved := a.byCaller[who].ReserveN(now, 1)
	wait := reserved.DelayFrom(now)
	if wait > 0 {
		reserved.CancelAt(now)
	}
	return wait
}

// MaxConcurrent lets at most limit calls run at once. A further one waits for up to patience,
// and is then refused with BUSY and status 503. An inner call is part of its outer one.
// It panics unless limit is positive.
func MaxConcurrent(limit int, patience time.Duration) incur.Middleware {
	if limit <= 0 {
		panic("middleware: MaxConcurrent needs a positive limit")
	}
	running := make(chan struct{}, limit)
	var passed incur.Key[bool]
	return func(c *incur.Call, next incur.Next) (any, error) {
		if passed.Get(c) {
			return next(c)
		}
		select {
		case running <- struct{}{}: // tried alone first, since a patience of 0 is over at once
		default:
			select {
			case running <- struct{}{}:
			case <-c.Context().Done():
				return nil, c.Context().Err()
			case <-time.After(patience):
				return nil, &incur.Error{
					Code: CodeBusy, Message: fmt.Sprintf("%d calls are running, which is the limit, so nothing was run", limit),
					RetryAfter: time.Second, HTTPStatus: 503,
				}
			}
		}
		defer func() { <-running }()
		return next(passed.With(c, true))
	}
}
