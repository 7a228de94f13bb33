package cli

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

func isSecretVariable(name string) bool {
	return name == passwordVariable || name == variableName("token") || name == variableName("password") || strings.HasPrefix(name, parameterPrefix)
}

// forgetSecretVariables keeps Runnel's own secrets from the flow and from child processes.
func forgetSecretVariables() {
	found := false
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); isSecretVariable(name) {
			found = true
			_ = os.Unsetenv(name) // it fails only for a name that could not have been set
		}
	}
	if found {
		blankStartingEnvironment()
	}
}

// blankStartingEnvironment overwrites the secrets in the block that the process was
// started with. Go works from a copy, but Linux goes on showing that block as
// /proc/PID/environ, to FetchFile and to children alike. Elsewhere it does nothing.
func blankStartingEnvironment() {
	const envStartField = 50 - 3 // as proc(5) counts, less those up to the command's name
	stat, statErr := os.ReadFile("/proc/self/stat")
	block, blockErr := os.ReadFile("/proc/self/environ")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if statErr != nil || blockErr != nil || len(fields) <= envStartField {
		return
	}
	start, err := strconv.ParseInt(string(fields[envStartField]), 10, 64)
	if err != nil {
		return
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer memory.Close()
	there := make([]byte, len(block))
	if _, err := memory.ReadAt(there, start); err != nil || !bytes.Equal(there, block) {
		return
	}
	for entry := range bytes.SplitSeq(block, []byte{0}) {
		if name, _, _ := bytes.Cut(entry, []byte("=")); isSecretVariable(string(name)) {
			clear(entry)
		}
	}
	_, _ = memory.WriteAt(block, start) // a kernel may forbid it, and then there is no other way
}
