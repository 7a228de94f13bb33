//go:build integration

package integration

import (
	"os"
	"os/exec"
	"testing"
)

func TestNipyapiDrivesAFlowFromStartToEnd(t *testing.T) {
	s := serve(t, t.TempDir(), "--tls")
	script := exec.CommandContext(t.Context(), fromMake(t, "RUNNEL_PYTHON"), "testdata/drive_flow.py")
	script.Env = append(os.Environ(),
		"NIFI_API_ENDPOINT="+s.URL+"/nifi-api", "NIFI_CA_CERT_PATH="+s.Certificate,
		"NIFI_USERNAME="+adminUser, "NIFI_PASSWORD="+adminPassword)
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	s.stop(t)
}
