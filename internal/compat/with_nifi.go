//go:build compat

package compat

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"runnel.example/runnel/internal/compat/manifest"
	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
)

// prepareNiFi finds or starts a NiFi, and checks the catalog against its manifest.
func prepareNiFi(t *testing.T, catalog *plan.Catalog) secondOpinion {
	peer, err := nifi.Open(t.Context(), nifitarget.Options(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := peer.Stop(); err != nil {
			t.Error(err)
		}
	})
	absent := absentTypes(t, peer.Client, catalog)
	t.Run("manifest", func(t *testing.T) { checkManifest(t, peer.Client, catalog, absent) })
	return func(t *testing.T, c *flowtest.Case, onRunnel flowtest.Result) {
		if reason := whyNotOnNiFi(c, onRunnel); reason != "" {
			t.Skip("not run on NiFi: ", reason)
		}
		if name := firstNamed(c.File, absent); name != "" {
			t.Skip("not run on NiFi: it lacks the bundle of ", name)
		}
		onNiFi := c.Run(t.Context(), catalog, nifitarget.New(peer.Client))
		found := differences(c, onRunnel, onNiFi)
		switch agrees := onNiFi.Failures == nil && found == nil; {
		case onNiFi.Broken:
			t.Errorf("on NiFi:\n%v\n%s", onNiFi.Failures, onNiFi.Log)
		case c.Differs != "" && agrees && onRunnel.Failures == nil:
			t.Errorf("%s:%d: the test is marked as differing, and NiFi agrees", c.File, c.Line)
		case c.Differs != "":
			t.Logf("differs, as intended:\n%v\n%s", onNiFi.Failures, strings.Join(found, "\n"))
		default:
			if onNiFi.Failures != nil {
				t.Errorf("on NiFi:\n%v\n%s", onNiFi.Failures, onNiFi.Log)
			}
			if found != nil {
				t.Errorf("%s:%d: Runnel and NiFi differ:\n%s", c.File, c.Line, strings.Join(found[:min(len(found), 20)], "\n"))
			}
		}
	}
}

func whyNotOnNiFi(c *flowtest.Case, onRunnel flowtest.Result) string {
	if c.Stubbed {
		return "it has stubs"
	}
	counts := map[string]int{}
	for _, round := range onRunnel.Rounds {
		for name, samples := range round.Out {
			if counts[name] += len(samples); counts[name] > nifi.MaxListed {
				return "more FlowFiles come out than NiFi lists"
			}
		}
	}
	return ""
}

// absentTypes names the types whose whole bundle is left out of this NiFi.
func absentTypes(t *testing.T, client *nifi.Client, catalog *plan.Catalog) (names []string) {
	var listed struct {
		ProcessorTypes, ControllerServiceTypes []struct {
			Type   string
			Bundle struct{ Artifact string }
		}
	}
	for _, path := range []string{"/flow/processor-types", "/flow/controller-service-types"} {
		if err := client.Get(t.Context(), path, &listed); err != nil {
			t.Fatal(err)
		}
	}
	present := map[string]bool{}
	for _, typ := range slices.Concat(listed.ProcessorTypes, listed.ControllerServiceTypes) {
		present[typ.Type], present[typ.Bundle.Artifact] = true, true
	}
	for _, typ := range catalog.Types() {
		if !present[typ.FullName()] && !present[typ.Describe().Bundle.Artifact] {
			names = append(names, typ.Name())
		}
	}
	return names
}

// firstNamed returns the first of some types that a test file names, or "".
func firstNamed(file string, types []string) string {
	text, _ := os.ReadFile(file) // its tests were just loaded
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(types, word) {
			return word
		}
	}
	return ""
}

func checkManifest(t *testing.T, client *nifi.Client, catalog *plan.Catalog, absent []string) {
	data, err := client.RuntimeManifest(t.Context())
	// NiFi fails this call while it is answering the same one, as for another package's tests.
	for tries := 0; err != nil && tries < 10; tries++ {
		time.Sleep(rand.N(2 * time.Second))
		data, err = client.RuntimeManifest(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := manifest.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	intended, err := intendedDifferences()
	if err != nil {
		t.Fatal(err)
	}
	for _, typ := range slices.Compact(slices.Clone(catalog.Types())) {
		if slices.Contains(absent, typ.Name()) {
			t.Logf("%s is not checked: this NiFi lacks its bundle", typ.Name())
			continue
		}
		listed := intended[typ.Name()]
		for _, d := range theirs.Compare(typ.Describe()) {
			if !listed[d.What] {
				t.Errorf("%s | %s | Runnel has %s, NiFi has %s", typ.Name(), d.What, d.Runnel, d.NiFi)
			}
			delete(listed, d.What)
		}
		for what := range listed {
			t.Errorf("%s | %s | is listed as a difference, and is none", typ.Name(), what)
		}
	}
}
