//go:build !linux

package main

import (
	"errors"
	"os"
)

func supported() error { return errors.New("the benchmarks read /proc, and so need Linux") }

func finalUsage(*os.ProcessState) usage { return usage{} }
func usageSoFar(int) (usage, error)     { return usage{}, supported() }
func hardware() string                  { return "" }
func freeBytes(string) (int64, error)   { return 0, supported() }
func syncDisks()                        {}
