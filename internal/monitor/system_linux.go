package monitor

import (
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// numberIn returns the n-th word of a small file, or 0 if that is no number.
func numberIn(path string, n int) int64 {
	text, _ := os.ReadFile(path)
	if words := strings.Fields(string(text)); n < len(words) {
		number, _ := strconv.ParseInt(words[n], 10, 64)
		return number
	}
	return 0
}

func machineMemory() int64 {
	memory := int64(math.MaxInt64)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		memory = int64(info.Totalram) * int64(info.Unit)
	}
	if container := numberIn("/sys/fs/cgroup/memory.max", 0); container > 0 {
		memory = min(memory, container)
	}
	return memory
}

func loadAverage() float64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	return float64(info.Loads[0]) / (1 << unix.SI_LOAD_SHIFT)
}

func residentBytes() int64 { return numberIn("/proc/self/statm", 1) * int64(os.Getpagesize()) }
