package cli

import (
	"os"
	"runtime"
)

// heapFloor is added to the live heap that the garbage collector paces itself by.
// A busy flow keeps only a few megabytes alive, and would otherwise be collected
// dozens of times a second. The memory is never touched, so it is not resident.
const heapFloor = 32 << 20

// keepHeapFloor puts the floor in place until the returned function is called,
// unless the user has tuned the collector.
func keepHeapFloor() (release func()) {
	var floor []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		floor = make([]byte, heapFloor)
	}
	return func() { runtime.KeepAlive(floor) }
}
