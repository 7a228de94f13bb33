// Package compat runs a family's flow tests under go test. With the build tag
// compat it also holds the family against a real NiFi: its declarations against
// NiFi's runtime manifest, and each test's outcome against NiFi's.
package compat

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
)

// sideBySide is how many tests run at once. They mostly wait, so it does not follow the cores.
const sideBySide = 8

// Run runs the flow tests in and below dir, each as a subtest named FILE/TEST.
func Run(t *testing.T, dir string, types ...*component.Type) {
	t.Helper()
	files, err := flowtest.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	runFiles(t, files, nil, types)
}

// RunOn is Run for the tests that need a real server: those in the files that match a pattern,
// whose names end in [flowtest.ServerSuffix].
func RunOn(t *testing.T, server flowtest.Server, pattern string, types ...*component.Type) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if files == nil {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	runFiles(t, files, server, types)
}

func runFiles(t *testing.T, files []string, server flowtest.Server, types []*component.Type) {
	t.Helper()
	catalog := plan.NewCatalog(types...)
	onNiFi := prepareNiFi(t, catalog)
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, sideBySide)
	for _, file := range files {
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		cases, problems := flowtest.Load(file)
		if problems != nil {
			t.Run(name, func(t *testing.T) { t.Error(problems) })
		}
		for _, c := range cases {
			c.Server = server
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				t.Run(name+"/"+c.Name, func(t *testing.T) {
					result := c.Run(t.Context(), catalog, flowtest.Runnel())
					if result.Failures != nil {
						t.Errorf("on Runnel:\n%v\n%s", result.Failures, result.Log)
					}
					if !result.Broken {
						onNiFi(t, c, result)
					}
				})
			})
		}
	}
}

// secondOpinion runs a test on NiFi, given how it went on Runnel.
type secondOpinion func(t *testing.T, c *flowtest.Case, onRunnel flowtest.Result)
