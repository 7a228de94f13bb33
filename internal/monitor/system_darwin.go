package monitor

import (
	"encoding/binary"
	"math"

	"golang.org/x/sys/unix"
)

func machineMemory() int64 {
	memory, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.MaxInt64
	}
	return int64(memory)
}

// loadAverage reads a struct loadavg: three 32-bit loads, padding, and their 64-bit scale.
func loadAverage() float64 {
	raw, err := unix.SysctlRaw("vm.loadavg")
	if err != nil || len(raw) < 24 {
		return 0
	}
	return float64(binary.NativeEndian.Uint32(raw)) / float64(binary.NativeEndian.Uint64(raw[16:]))
}

// residentBytes is not known here without cgo.
func residentBytes() int64 { return 0 }
