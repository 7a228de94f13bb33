package compat

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed differences/*.txt
var differenceFiles embed.FS

// intendedDifferences returns, for each type, where it is meant to differ from the manifest.
func intendedDifferences() (map[string]map[string]bool, error) {
	byType := map[string]map[string]bool{}
	return byType, fs.WalkDir(differenceFiles, "differences", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := differenceFiles.ReadFile(name)
		for i, line := range strings.Split(string(text), "\n") {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			fields := strings.SplitN(line, " | ", 3)
			if len(fields) != 3 {
				return fmt.Errorf("%s:%d: want TYPE | WHAT | WHY", name, i+1)
			}
			if byType[fields[0]] == nil {
				byType[fields[0]] = map[string]bool{}
			}
			byType[fields[0]][fields[1]] = true
		}
		return err
	})
}
