//go:build !linux

package socket

import "net"

// Other systems tell of trouble only when a read or a write fails.

func droppedBySystem(net.Conn) (total uint32, known bool) { return 0, false }

func inspectStream(net.Conn) streamState { return streamState{} }

func pendingError(net.Conn) error { return nil }
