package socket

import (
	"errors"
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func control(conn net.Conn, inspect func(fd int)) {
	if raw, err := conn.(syscall.Conn).SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { inspect(int(fd)) }) // a closed socket has nothing to tell
	}
}

// droppedBySystem returns how many datagrams the kernel has dropped in the socket's life.
func droppedBySystem(conn net.Conn) (total uint32, known bool) {
	control(conn, func(fd int) {
		var info [unix.SK_MEMINFO_VARS]uint32
		size := uint32(unsafe.Sizeof(info))
		_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(fd), unix.SOL_SOCKET, unix.SO_MEMINFO,
			uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
		total, known = info[unix.SK_MEMINFO_DROPS], errno == 0
	})
	return total, known
}

// inspectStream returns what the kernel knows of a TCP connection.
func inspectStream(conn net.Conn) (state streamState) {
	control(conn, func(fd int) {
		state.unacknowledged, _ = unix.IoctlGetInt(fd, unix.SIOCOUTQ) // 0 where it is not told
		if info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO); err == nil {
			state.closed = info.State != unix.BPF_TCP_ESTABLISHED
			if info.State == unix.BPF_TCP_CLOSE {
				state.broken = errors.New("the receiver reset the connection")
			}
		}
	})
	return state
}

// pendingError returns, once, the refusal of an earlier datagram.
func pendingError(conn net.Conn) (pending error) {
	control(conn, func(fd int) {
		if errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR); err == nil && errno != 0 {
			pending = syscall.Errno(errno)
		}
	})
	return pending
}
