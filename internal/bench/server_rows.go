package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"runnel.example/runnel/internal/peer/nifi"
)

const (
	// serialAttribute is what the provenance row searches by. NiFi is told to index it.
	serialAttribute = "serial"
	eventsEach      = 5
	// A call is repeated, and its median taken, after as many that are not timed.
	repeats = 51
)

func serverLines(o *options) []line {
	both := []string{sideRunnel, sideNiFi}
	const lineage = "provenance, lineage"
	against := func(times float64) []target { return []target{faster(sideNiFi, times)} }
	return []line{{
		row: "footprint", name: "footprint", sides: both, nifi: "heap=1g,gc=G1,run=0", cold: true, measure: measureFootprint,
		method: "The time from starting the process until its API answers; Runnel's is a first start and includes signing in, and NiFi's is a restart. " +
			"Memory is resident 5 s later, with an empty flow. CPU is a share of one core while 1,000 running processors have no data, and counts at least one clock tick.",
		figures: []figure{{"footprint, start", "s", against(20)}, {"footprint, idle memory", "MB", against(8)}, {"footprint, idle CPU", "%", against(10)}},
	}, {
		row: "api", name: "api", sides: both, nifi: "run=0,bored=1s", measure: measureAPI(max(1, int(50*o.scale))),
		method: "Upload 5,000 UpdateAttribute processors in 50 groups, start them, and fetch their recursive status. " +
			fmt.Sprintf("Then one is stopped, and the median is taken of %d changes to its properties while the others run.", repeats),
		figures: []figure{{"api, import to status", "s", against(5)}, {"api, one edit", "ms", against(5)}},
	}, {
		row: "provenance", name: "provenance", sides: both, nifi: "tasks=2", cold: true, once: true, measure: measureProvenance(10e6 * o.scale),
		method: "Five processors make 10 million events, and stop. Each figure is the median for " + strconv.Itoa(repeats) + " FlowFiles picked at random, " +
			"from submitting the query to deleting it. NiFi indexes the attribute; Runnel is told nothing.",
		figures: []figure{{"provenance, search", "ms", against(2)}, {lineage, "ms", against(2)}},
	}, {
		row: "provenance", name: "provenance, ten times", sides: []string{sideRunnel}, once: true, measure: measureProvenance(100e6 * min(o.scale, 2)),
		method:  "The same, over 100 million events.",
		figures: []figure{{"provenance, search, ten times", "ms", nil}, {lineage + ", ten times", "ms", []target{atMostTwice(lineage)}}},
	}}
}

// hosted makes a line's measure of one that returns its figures.
func hosted(ctx context.Context, t trial, restart bool, measure func(*service) ([]float64, error)) (got sample, err error) {
	err = t.engine.(host).host(ctx, t.dir, restart, func(s *service) (err error) {
		began := time.Now()
		if got.Values, err = measure(s); err != nil {
			return err
		}
		got.Seconds = time.Since(began).Seconds()
		got.usage, err = usageSoFar(s.pid)
		return err
	})
	return got, err
}

func measureFootprint(ctx context.Context, t trial) (sample, error) {
	const hundreds, settle, tick = 10, 5 * time.Second, 0.01
	return hosted(ctx, t, true, func(s *service) ([]float64, error) {
		after := func(d time.Duration) (usage, error) {
			if err := sleep(ctx, d); err != nil {
				return usage{}, err
			}
			return usageSoFar(s.pid)
		}
		empty, err := after(settle)
		if err != nil {
			return nil, err
		}
		definition, err := s.definition(flow{shape: t.shape, Template: "wide", Hundreds: hundreds})
		if err != nil {
			return nil, err
		}
		group, err := s.launch(ctx, definition, 100*hundreds)
		if err != nil {
			return nil, err
		}
		from, err := after(2 * settle)
		to, laterErr := after(t.duration)
		share := 100 * max(to.CPUSeconds-from.CPUSeconds, tick) / t.duration.Seconds()
		return []float64{s.startUp.Seconds(), float64(empty.ResidentBytes) / megabyte, share}, errors.Join(err, laterErr, s.DeleteGroup(ctx, group))
	})
}

func measureAPI(hundreds int) func(context.Context, trial) (sample, error) {
	return func(ctx context.Context, t trial) (sample, error) {
		return hosted(ctx, t, false, func(s *service) ([]float64, error) {
			definition, err := s.definition(flow{shape: t.shape, Template: "wide", Hundreds: hundreds})
			if err != nil {
				return nil, err
			}
			began := time.Now()
			group, err := s.launch(ctx, definition, 100*hundreds)
			if err != nil {
				return nil, err
			}
			var status []byte
			if err := s.Get(ctx, "/flow/process-groups/"+group+"/status?recursive=true", &status); err != nil {
				return nil, err
			}
			took := time.Since(began)
			if running := bytes.Count(status, []byte(`"runStatus":"Running"`)); running != 100*hundreds {
				return nil, fmt.Errorf("wrong output: the status has %d running processors", running)
			}
			edit, err := timeEdits(ctx, s, group)
			return []float64{took.Seconds(), edit}, errors.Join(err, s.DeleteGroup(ctx, group))
		})
	}
}

func timeEdits(ctx context.Context, s *service, group string) (millis float64, err error) {
	status, err := s.Status(ctx, group)
	if err != nil {
		return 0, err
	}
	id := status.Processors[len(status.Processors)/2].ID
	entity, err := s.Update(ctx, "/processors/"+id, nifi.Object{"state": "STOPPED"})
	if err := errors.Join(err, sleep(ctx, 2*time.Second)); err != nil {
		return 0, err
	}
	return medianMillis(func(i int) error {
		value := strconv.Itoa(i)
		request := nifi.Entity{Revision: entity.Revision, Component: nifi.Object{"id": id, "config": nifi.Object{"properties": nifi.Object{"edited": value}}}}
		if err := s.Put(ctx, "/processors/"+id, request, &entity); err != nil {
			return err
		}
		if got := entity.Component["config"].(nifi.Object)["properties"].(nifi.Object)["edited"]; got != value {
			return fmt.Errorf("wrong output: the property is %v, want %s", got, value)
		}
		return nil
	})
}

// medianMillis numbers its calls from 0.
func medianMillis(call func(i int) error) (float64, error) {
	millis := make([]float64, 2*repeats)
	for i := range millis {
		began := time.Now()
		if err := call(i); err != nil {
			return 0, err
		}
		millis[i] = time.Since(began).Seconds() * 1000
	}
	return quantile(millis[repeats:], 0.5), nil
}

func measureProvenance(events float64) func(context.Context, trial) (sample, error) {
	flowFiles := int64(events / eventsEach)
	return func(ctx context.Context, t trial) (sample, error) {
		return hosted(ctx, t, false, func(s *service) ([]float64, error) {
			find := func(serial int64) ([]nifi.Event, error) {
				return s.SearchProvenance(ctx, nifi.Search{Terms: map[string]string{serialAttribute: fmt.Sprint(serial)}, Limit: 1000})
			}
			if err := makeEvents(ctx, s, t, flowFiles); err != nil {
				return nil, err
			}
			err := await(ctx, "the last events to be found", stepLimit, func() (bool, error) {
				found, err := find(flowFiles - 1)
				return len(found) > 0, err
			})
			if err := errors.Join(err, sleep(ctx, 5*time.Second)); err != nil {
				return nil, err
			}
			random := t.shape.random()
			var uuids []string
			search, err := medianMillis(func(int) error {
				// The newest may not have reached the last processor.
				found, err := find(random.Int64N(flowFiles * 9 / 10))
				if err != nil || len(found) < eventsEach-1 {
					return fmt.Errorf("a search found %d events: %w", len(found), err)
				}
				uuids = append(uuids, found[0].FlowFileUUID)
				return nil
			})
			if err != nil {
				return nil, err
			}
			lineage, err := medianMillis(func(i int) error {
				if found, err := s.Lineage(ctx, uuids[i]); err != nil || found != eventsEach {
					return fmt.Errorf("a lineage has %d events: %w", found, err)
				}
				return nil
			})
			return []float64{search, lineage}, err
		})
	}
}

func makeEvents(ctx context.Context, s *service, t trial, flowFiles int64) error {
	definition, err := s.definition(flow{shape: t.shape, Template: "numbered"})
	if err != nil {
		return err
	}
	group, err := s.launch(ctx, definition, eventsEach)
	if err != nil {
		return err
	}
	err = await(ctx, "the events to be made", stepLimit, func() (bool, error) {
		counters, err := s.Counters(ctx)
		if err != nil {
			return false, err
		}
		return len(counters) > 0 && counters[0].Value >= flowFiles, sleep(ctx, 200*time.Millisecond)
	})
	return errors.Join(err, s.StopGroup(ctx, group))
}
