package runs

import "sync"

// Log takes a command's output, from any goroutine, and holds on to the end of it.
type Log struct {
	mutex sync.Mutex
	end   []byte
}

func (l *Log) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// It keeps more than is stored, so that the last cut is made between words.
	if l.end = append(l.end, p...); len(l.end) > 4*MaxText {
		l.end = append(l.end[:0], l.end[len(l.end)-2*MaxText:]...)
	}
	return len(p), nil
}

func (l *Log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return string(l.end)
}
