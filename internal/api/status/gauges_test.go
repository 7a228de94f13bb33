package status_test

import (
	"fmt"
	"net/http"
	"testing"
)

func TestGaugesAreMetrics(t *testing.T) {
	s := serve(t, `
processors:
	Source: {type: GenerateFlowFile, to: Measure}
	Measure: {type: UpdateGauge, state: RUNNING, properties: {Gauge Name: depth, Gauge Value: "${v}"}, terminate: success}
`)
	s.feed("Measure", 1, map[string]string{"v": "7"})
	s.feed("Measure", 1, map[string]string{"v": "2.5"})
	s.Do(http.MethodGet, "/nifi-api/flow/metrics/prometheus", nil).Want(200,
		fmt.Sprintf(`runnel_processor_gauge{instance=%q,processor_name="Measure",gauge_name="depth",processor_id=%q} 2.5`+"\n", s.Document().Root().ID, s.ID("Measure")))
}
