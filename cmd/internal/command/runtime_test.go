package command

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheMemoryGoalGivesWayToWhatIsInUse(t *testing.T) {
	const size = 400 << 20
	collectUntil := func(what string, reached func(limit int64) bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !reached(debug.SetMemoryLimit(-1)); runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("the limit never %s", what)
			}
		}
	}
	limitMemory(0)
	held := make([]byte, size)
	collectUntil("rose above what is in use", func(limit int64) bool { return limit > size })
	runtime.KeepAlive(held)
	collectUntil("came back", func(limit int64) bool { return limit < size })
}
