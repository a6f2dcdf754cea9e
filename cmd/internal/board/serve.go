package board

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Loader returns the board as it now stands, with its Version, or nil if that is still the known one.
type Loader func(ctx context.Context, known string) (*Board, error)

// Serve answers on a listener until the context ends.
func Serve(ctx context.Context, listener net.Listener, load Loader) error {
	server := &http.Server{Handler: &handler{load: load}, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type handler struct {
	loading sync.Mutex
	load    Loader
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	switch {
	case !isLoopback(r.Host):
		// Any web page can point a name of its own at 127.0.0.1.
		http.Error(w, "the board answers only as localhost or 127.0.0.1", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "the board is read-only", http.StatusMethodNotAllowed)
	case r.URL.Path != "/" && r.URL.Path != "/data":
		http.NotFound(w, r)
	default:
		h.answer(w, r)
	}
}

func (h *handler) answer(w http.ResponseWriter, r *http.Request) {
	board, err := h.current(r)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case board == nil:
		w.WriteHeader(http.StatusNoContent)
	case r.URL.Path == "/data":
		w.Header().Set("Content-Type", "application/json")
		_ = board.WriteData(w) // a reader that has left needs no answer
	default:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = board.WritePage(w)
	}
}

func (h *handler) current(r *http.Request) (*Board, error) {
	h.loading.Lock()
	defer h.loading.Unlock()
	return h.load(r.Context(), r.URL.Query().Get("known"))
}

// isLoopback takes any port, since a tunnel may change it.
func isLoopback(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	return name == "localhost" || name == "127.0.0.1" || name == "::1"
}
