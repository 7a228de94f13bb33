package catalog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/refdoc"
)

func TestConformance(t *testing.T) { componenttest.Conformance(t, catalog.All...) }

func TestReferencePagesAreCurrent(t *testing.T) {
	if stale, err := refdoc.Stale("../docs/components", refdoc.Pages(catalog.All)); err != nil || stale != nil {
		t.Errorf("run go generate ./catalog: stale pages %q, error %v", stale, err)
	}
}

func TestEveryFamilyIsListed(t *testing.T) {
	source, err := os.ReadFile("catalog.go")
	entries, _ := filepath.Glob("*/*.go")
	if err != nil || entries == nil {
		t.Fatalf("no families: %v", err)
	}
	for _, entry := range entries {
		if family := filepath.Dir(entry); !strings.Contains(string(source), family+".All") {
			t.Fatalf("All lacks %s.All", family)
		}
	}
}

// The families run all their flow tests. Here one of each processor's serves as a
// working configuration, to see that it leaves nothing running.
func TestEveryProcessorHasAFlowTestAndLeaksNothing(t *testing.T) {
	t.Setenv("RUNNEL_LISTEN_ADDRESS", "127.0.0.1")
	types := plan.NewCatalog(catalog.All...)
	files, err := flowtest.Find(".")
	if err != nil {
		t.Fatal(err)
	}
	proven := map[*component.Type]bool{}
	for _, file := range files {
		cases, problems := flowtest.Load(file)
		if problems != nil {
			t.Error(problems)
		}
		for _, c := range cases {
			if processor := types.Type(c.Processor); processor != nil && !proven[processor] {
				leaks := componenttest.WatchGoroutines()
				result := c.Run(t.Context(), types, flowtest.Runnel())
				if err := leaks(); err != nil {
					t.Errorf("%s:%d: %v", c.File, c.Line, err)
				}
				proven[processor] = result.Failures == nil && len(result.Rounds) > 0
			}
		}
	}
	// The families run these against real servers, in `make integration`.
	onServers, _ := filepath.Glob("*/testdata/*" + flowtest.ServerSuffix) // the pattern is well formed
	for _, file := range onServers {
		cases, problems := flowtest.Load(file)
		if problems != nil {
			t.Error(problems)
		}
		for _, c := range cases {
			proven[types.Type(c.Processor)] = true
		}
	}
	for _, typ := range catalog.All {
		if typ.Describe().Shape != component.ShapeService && !proven[typ] {
			t.Errorf("%s has no flow test that runs it and passes", typ.Name())
		}
	}
}

// TestFlows has the tests that span families. Under the compat tag it also holds
// every type against NiFi's manifest.
func TestFlows(t *testing.T) { compat.Run(t, "testdata", catalog.All...) }
