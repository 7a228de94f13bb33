package types_test

import (
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/types"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/compat/manifest"
)

// The reader of NiFi's manifest must find in ours just what the types declare, in their order.
func TestTheManifestReadsAsNiFis(t *testing.T) {
	s := apitest.New(t, types.Register)
	served, err := manifest.Parse([]byte(s.Do("GET", "/nifi-api/flow/runtime-manifest", nil).Want(200).Body))
	s.Must(err)
	for _, typ := range catalog.All {
		for _, d := range served.Compare(typ.Describe()) {
			t.Errorf("%s: %+v", typ.Name(), d)
		}
	}
}

func TestEveryListedTypeHasADefinition(t *testing.T) {
	s := apitest.New(t, types.Register)
	processors := apitest.As[wire.ProcessorTypesEntity](s.Do("GET", "/nifi-api/flow/processor-types", nil)).ProcessorTypes
	services := apitest.As[wire.ControllerServiceTypesEntity](s.Do("GET", "/nifi-api/flow/controller-service-types", nil)).ControllerServiceTypes
	if len(processors)+len(services) != len(catalog.All) {
		t.Errorf("%d processors and %d services", len(processors), len(services))
	}
	for i, listed := range slices.Concat(processors, services) {
		at := strings.Join([]string{"", listed.Bundle.Group, listed.Bundle.Artifact, listed.Bundle.Version, listed.Type}, "/")
		right, wrong := "/nifi-api/flow/processor-definition", "/nifi-api/flow/controller-service-definition"
		if i >= len(processors) {
			right, wrong = wrong, right
		}
		s.Do("GET", wrong+at, nil).Want(404)
		s.Do("GET", right+strings.Replace(at, "-nar/", "-jar/", 1), nil).Want(404)
		promised := apitest.As[wire.ControllerServiceDefinition](s.Do("GET", right+at, nil)).AdditionalDetails
		if details := s.Do("GET", "/nifi-api/flow/additional-details"+at, nil); promised != (details.Status == 200) {
			t.Errorf("%s: details give %d", listed.Type, details.Status)
		}
	}
}

func TestFilters(t *testing.T) {
	s := apitest.New(t, types.Register)
	const api = "serviceBundleGroup=org.apache.nifi&serviceBundleArtifact=nifi-standard-services-api-nar&serviceBundleVersion=2.11.0&serviceType="
	for query, want := range map[string]int{
		"processor-types?type=org.apache.nifi.processors.standard.GetFile":                         1,
		"processor-types?bundleArtifactFilter=nifi-update-attribute-nar":                           1,
		"processor-types?bundleGroupFilter=com.example":                                            0,
		"controller-service-types?typeFilter=org.apache.nifi.ssl.StandardSSLContextService":        1,
		"controller-service-types?" + api + "org.apache.nifi.ssl.SSLContextProvider":               3,
		"controller-service-types?" + api + "org.apache.nifi.ssl.RestrictedSSLContextService":      1,
		"controller-service-types?" + api + "org.apache.nifi.processors.standard.NotAServiceAtAll": 0,
	} {
		if got := strings.Count(s.Do("GET", "/nifi-api/flow/"+query, nil).Want(200, `Types":[`).Body, `"restricted"`); got != want {
			t.Errorf("%s: got %d", query, got)
		}
	}
	s.Do("GET", "/nifi-api/flow/controller-service-types?serviceType=x", nil).Want(400, "serviceBundleGroup")
}
