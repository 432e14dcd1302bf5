package openapi

import (
	"context"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/pages"
)

// prefetcher fetches the pages that a list is expected to ask for, several at once. The list
// still takes them one by one, so each is checked as it would be without a prefetcher.
type prefetcher struct {
	request *request
	// limit is how many requests may be open. It falls to 1 after a failure or a wrong forecast.
	limit int
	queue []*fetch
}

// fetch is the request for one page. Its outcome is set before done is closed.
type fetch struct {
	page   pages.Request
	cancel context.CancelFunc
	done   chan struct{}

	answer   answer
	err      error
	panicked any
}

func newPrefetcher(r *request) *prefetcher {
	if !r.wantsAll {
		return &prefetcher{request: r, limit: 1}
	}
	return &prefetcher{request: r, limit: incur.Parallel(r.call)}
}

// next returns the answer to the list's next page, which paged asks for.
func (p *prefetcher) next(list *pages.List, paged *request) (answer, error) {
	if len(p.queue) > 0 && !p.queue[0].page.Same(*list.Next) {
		p.stop()
	}
	if p.limit > 1 {
		ahead := list.Ahead(p.limit)
		for _, page := range ahead[min(len(p.queue), len(ahead)):] {
			p.queue = append(p.queue, p.start(page))
		}
	}
	if len(p.queue) == 0 {
		return paged.answer()
	}
	first := p.queue[0]
	<-first.done
	p.queue = p.queue[1:]
	if first.panicked != nil { // On the call's own goroutine it becomes the call's failure.
		panic(first.panicked)
	}
	if first.err != nil { // The service may be asking for fewer requests.
		p.stop()
	}
	return first.answer, first.err
}

func (p *prefetcher) start(page pages.Request) *fetch {
	ctx, cancel := context.WithCancel(p.request.call.Context())
	f := &fetch{page: page, cancel: cancel, done: make(chan struct{})}
	paged, err := p.request.forPage(page)
	go func() {
		defer close(f.done)
		defer cancel()
		defer func() { f.panicked = recover() }()
		if f.err = err; err == nil {
			paged.call = paged.call.WithContext(ctx)
			f.answer, f.err = paged.answer()
		}
	}()
	return f
}

// stop gives up the pages that are on their way. Any others are then fetched in turn.
func (p *prefetcher) stop() {
	for _, f := range p.queue {
		f.cancel()
	}
	for _, f := range p.queue {
		<-f.done
	}
	p.queue, p.limit = nil, 1
}
