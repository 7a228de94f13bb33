package control

import (
	"testing"
	"time"
)

func monitorFlow(properties string) string {
	const minutes = `${inactivityDurationMillis:toNumber():divide(60000)}`
	return single(`type: MonitorActivity, terminate: success, properties: {Inactivity Message: "quiet`+minutes+`", Activity Restored Message: "back`+minutes+`${g}", `+properties+"}",
		"", "inactive", "activity.restored")
}

func TestMonitorReportsOnceEachWay(t *testing.T) {
	withFlow(t, monitorFlow("Copy Attributes: true"), func(r *rig) {
		time.Sleep(4 * time.Minute)
		r.feed("a")
		r.must(r.engine.Idle(r.Context()))
		r.rests(4 * time.Minute)
		time.Sleep(time.Minute)
		r.got("inactive", "quiet5")
		time.Sleep(time.Hour)
		r.got("inactive", "")
		r.feed("b c")
		r.got("activity.restored", "back65b")
		if state := r.state(); len(state) > 0 {
			r.Errorf("the state is %v", state)
		}
	})
}

func TestMonitorRepeats(t *testing.T) {
	withFlow(t, monitorFlow("Continually Send Messages: true"), func(r *rig) {
		time.Sleep(16 * time.Minute)
		r.got("inactive", "quiet5 quiet10 quiet15")
		r.feed("a")
		r.got("activity.restored", "back16")
	})
}

func TestMonitorWaitsForActivity(t *testing.T) {
	withFlow(t, monitorFlow("Wait for Activity: true"), func(r *rig) {
		time.Sleep(time.Hour)
		r.feed("a")
		time.Sleep(time.Hour)
		r.got("inactive", "quiet5")
		r.got("activity.restored", "")
	})
}

func TestMonitorAfterARestart(t *testing.T) {
	for resets, want := range map[string]string{"true": "", "false": "back10"} {
		withFlow(t, monitorFlow("Reset State on Restart: "+resets), func(r *rig) {
			time.Sleep(6 * time.Minute)
			r.restartAfter(4 * time.Minute)
			r.feed("a")
			r.got("inactive", "quiet5")
			r.got("activity.restored", want)
		})
	}
}
