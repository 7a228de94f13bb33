package text

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestADoubtfulMappingIsReported(t *testing.T) {
	for content, doubt := range map[string]string{
		"\ufeff\r\n":                 "no entries",
		"DE,Germany\nFR,France":      "a comma",
		"DE, Germany\nFR, France":    "a comma",
		"DE;Germany\n":               "a semicolon",
		"a b\nGB\u00a0Great Britain": `"GB\u00a0Great Britain", in which a no-break`,
		"a,b c\nd e,f":               "",
		"&lt; <\n&gt; >":             "",
	} {
		path, then := filepath.Join(t.TempDir(), "mapping"), time.Now().Add(-time.Hour)
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, then, then)); err != nil {
			t.Fatal(err)
		}
		for _, source := range []string{path, content} {
			run := componenttest.New(t, ReplaceTextWithMapping, "Mapping File", source)
			if step := run.Verify()[1]; (step.Outcome == component.Failed) != (doubt != "") || !strings.Contains(step.Explanation, doubt) {
				t.Errorf("%q is verified as %v", source, step)
			}
			if logs := strings.Join(run.Start().Logs(), "\n"); strings.Contains(logs, "WARN") != (doubt != "") || !strings.Contains(logs, doubt) {
				t.Errorf("%q logs %q", source, logs)
			}
		}
	}
}
