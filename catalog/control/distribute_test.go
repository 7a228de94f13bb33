package control

import (
	"testing"
	"time"
)

func distributeFlow(strategy string) string {
	processor := "type: DistributeLoad, properties: {Number of Relationships: 3, Distribution Strategy: " + strategy + "}"
	return single(processor, "", "1,backPressureCount: 1", "2,backPressureCount: 3", "3,backPressureCount: 2")
}

func TestRoundRobinStopsForOneFullConnection(t *testing.T) {
	withFlow(t, distributeFlow(roundRobin), func(r *rig) {
		r.feed("a b c d e")
		r.pressing("in", 4)
		r.got("1", "a")
		settle()
		r.got("2", "b")
		r.got("3", "c")
	})
}

func TestOtherStrategiesFillEachConnectionExactly(t *testing.T) {
	for strategy, want := range map[string][2]string{"next available": {"b d f", "c e"}, overflow: {"b c d", "e f"}} {
		withFlow(t, distributeFlow(strategy), func(r *rig) {
			r.feed("a b c d e f g h")
			r.rests(time.Minute)
			r.got("1", "a")
			settle()
			r.pressing("in", 1)
			r.got("2", want[0])
			settle()
			r.got("3", want[1])
			r.got("1", "g")
		})
	}
}
