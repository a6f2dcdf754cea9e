package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneRuntime suits Go's runtime to runs that are either very short or bulk work.
func tuneRuntime() {
	debug.SetGCPercent(300) // most runs then end before the first collection
	if os.Getenv("GOMEMLIMIT") == "" {
		limitMemory(0)
	}
	growStack(0)
}

// limitMemory has bulk work collect harder as it nears a goal. Once what is in
// use comes close, the goal gives way, or the collector would never rest.
func limitMemory(inUse int64) {
	const goal = 220 << 20
	debug.SetMemoryLimit(max(goal, inUse*5/4))
	// Nothing refers to this object, so its cleanup follows the next collection.
	runtime.AddCleanup(new(*byte), func(live []metrics.Sample) {
		metrics.Read(live)
		limitMemory(int64(live[0].Value.Uint64()))
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}

// growStack makes the stack as large as SQLite will need it, while there is
// nothing on it to move. Growing it step by step costs a hook 2% of its time.
//
//go:noinline
func growStack(i int) byte {
	var room [20 << 10]byte
	return room[i]
}
