package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func supported() error { return nil }

func finalUsage(state *os.ProcessState) usage {
	r := state.SysUsage().(*syscall.Rusage)
	return usage{
		CPUSeconds:   (state.UserTime() + state.SystemTime()).Seconds(),
		PeakBytes:    int64(r.Maxrss) << 10,  //nolint:unconvert // 32 bits on some systems
		WrittenBytes: int64(r.Oublock) * 512, //nolint:unconvert // likewise
	}
}

// usageSoFar is for a process that still runs.
func usageSoFar(pid int) (usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return usage{}, err
	}
	const user, system, ticksPerSecond = 11, 12, 100 // fields are counted after the name; see proc_pid_stat(5)
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var u usage
	for _, i := range []int{user, system} {
		ticks, err := strconv.ParseFloat(fields[i], 64)
		if err != nil {
			return u, err
		}
		u.CPUSeconds += ticks / ticksPerSecond
	}
	status := fmt.Sprintf("/proc/%d/status", pid)
	u.PeakBytes, u.ResidentBytes = procBytes(status, "VmHWM"), procBytes(status, "VmRSS")
	return u, nil
}

// procValue returns what follows "key:" in a file under /proc, or nothing.
func procValue(path, key string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func procBytes(path, key string) int64 {
	kilobytes, _ := strconv.ParseInt(strings.TrimSuffix(procValue(path, key), " kB"), 10, 64)
	return kilobytes << 10
}

func hardware() string {
	kernel, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	return fmt.Sprintf("%s, %.0f GB of memory, Linux %s", procValue("/proc/cpuinfo", "model name"),
		float64(procBytes("/proc/meminfo", "MemTotal"))/gigabyte, strings.TrimSpace(string(kernel)))
}

func freeBytes(dir string) (int64, error) {
	var fs syscall.Statfs_t
	err := syscall.Statfs(dir, &fs)
	return int64(fs.Bavail * uint64(fs.Bsize)), err
}

func syncDisks() { syscall.Sync() }
