package ghclient

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// rateLimit is a transport that notes when a used-up limit ends. GitHub says so
// in headers, which go-gh drops from an error that comes with HTTP 200.
type rateLimit struct {
	next http.RoundTripper
	end  atomic.Pointer[time.Time]
}

func (l *rateLimit) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := l.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	header := response.Header
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		l.end.Store(new(time.Now().Add(wait)))
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		l.end.Store(new(time.Unix(reset, 0)))
	}
	return response, nil
}
