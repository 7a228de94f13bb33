package nifitarget

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// udpBound asks Linux whether a port is taken. A probe would be received as data.
func udpBound(port string) (bool, error) {
	number, err := strconv.Atoi(port)
	if err != nil {
		return false, err
	}
	table, err := os.ReadFile("/proc/net/udp")
	table6, _ := os.ReadFile("/proc/net/udp6") // absent without IPv6
	return strings.Contains(string(table)+string(table6), fmt.Sprintf(":%04X ", number)), err
}
