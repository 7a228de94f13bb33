//go:build !linux

package vfs

import "errors"

func (f osFile) Allocate(size int64) error  { return f.fill(size) }
func (osFile) PunchHole(int64, int64) error { return errors.ErrUnsupported }
func (osFile) StartSync(int64, int64)       {}
func (osFile) Uncache()                     {}
