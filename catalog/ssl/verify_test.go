package ssl

import (
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
)

func TestVerificationLooksAtDates(t *testing.T) {
	p := enable(t, PEMEncodedSSLContextProvider, pemFiles("ec")...).(*provider)
	leaf := p.keys[0].Leaf
	for _, verify := range []func(time.Time) (string, error){p.verifyKeys, p.verifyTrust} {
		if found, err := verify(leaf.NotBefore.Add(time.Hour)); err != nil || !strings.Contains(found, "valid") {
			t.Error(found, err)
		}
		for want, at := range map[string]time.Time{"expired": leaf.NotAfter.AddDate(500, 0, 0), "not valid before": {}} {
			if _, err := verify(at); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	}
}

func TestVerificationSkipsOnlyWhatIsNotConfigured(t *testing.T) {
	instance, _ := configure(PEMEncodedSSLContextProvider, pemFiles("ec", "Certificate Authorities Source", "SYSTEM"))
	for i, check := range instance.Checks() {
		if step := check.Step(check.Run(t.Context(), nil)); (step.Outcome == component.Skipped) != (i == 1) {
			t.Errorf("%+v", step)
		}
	}
}
