package nifi

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

const minJava = 21

var javaVersion = regexp.MustCompile(`version "(\d+)`)

// Java returns the first java command that is new enough for NiFi, looking in
// JAVA_HOME, on PATH and under /usr/lib/jvm.
func Java(ctx context.Context) (string, error) {
	var candidates []string
	if home := os.Getenv("JAVA_HOME"); home != "" {
		candidates = append(candidates, filepath.Join(home, "bin", "java"))
	}
	installed, _ := filepath.Glob("/usr/lib/jvm/*/bin/java") // the pattern is well-formed
	candidates = append(append(candidates, "java"), installed...)
	for _, java := range candidates {
		banner, err := exec.CommandContext(ctx, java, "-version").CombinedOutput()
		if err == nil && javaRelease(banner) >= minJava {
			return java, nil
		}
	}
	return "", fmt.Errorf("NiFi needs Java %d or later, and JAVA_HOME, PATH and /usr/lib/jvm have none", minJava)
}

// javaRelease reads the leading number from the output of java -version, or 0.
func javaRelease(banner []byte) int {
	m := javaVersion.FindSubmatch(banner)
	if m == nil {
		return 0
	}
	release, _ := strconv.Atoi(string(m[1]))
	return release
}
