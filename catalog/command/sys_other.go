//go:build !linux

package command

import (
	"os"
	"syscall"
)

// Only Linux has a cheap way to do these.

func dieWithRunnel(*syscall.SysProcAttr) {}
func widen(*os.File)                     {}
func findStrays(int, []int) []int        { return nil }
