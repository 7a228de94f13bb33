package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const defaultSeed = 1

type options struct {
	runnel, dir, json, profile     string
	rows, sides, types             []string
	seed                           uint64
	scale, nifiShare               float64
	runs                           int
	duration, warmUp, settle, fill time.Duration
	nifi, bento                    string
	tune                           bool
}

func parseOptions(args []string) (*options, error) {
	o := &options{}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&o.runnel, "runnel", "bin/runnel", "the `binary` to measure")
	only := flags.String("only", "", "the `rows` to run, with commas between; all by default")
	sides := flags.String("sides", "", "the `sides` to run, of "+strings.Join(allSides, ",")+"; all by default")
	types := flags.String("types", "", "the `components` that the rows formats and sweep time, such as ParquetReader,SplitXml; all by default")
	flags.StringVar(&o.dir, "dir", ".peers", "a `folder` on the disk to measure, with 20 GB free")
	flags.StringVar(&o.json, "json", "", "also write every run to this `file`")
	flags.StringVar(&o.profile, "profile", "", "keep the CPU profile of Runnel's last run of each line in this `folder`")
	flags.Uint64Var(&o.seed, "seed", defaultSeed, "decides values, field names and sizes")
	flags.Float64Var(&o.scale, "scale", 1, "multiplies the input files and the backlog; for the other rows, raise -duration")
	flags.Float64Var(&o.nifiShare, "nifi-share", 0.2, "the share of the input that NiFi gets in each pass of json, split-merge and the rows of records")
	flags.IntVar(&o.runs, "runs", 3, "runs of each side")
	flags.DurationVar(&o.duration, "duration", 20*time.Second, "the least length of a run")
	flags.DurationVar(&o.warmUp, "warm-up", 30*time.Second, "how long NiFi runs a flow before it is measured")
	flags.DurationVar(&o.settle, "settle", 2*time.Second, "the pause between syncing the disk and each run")
	flags.DurationVar(&o.fill, "fill", 2*time.Minute, "how long NiFi may take to build its backlog")
	flags.StringVar(&o.nifi, "nifi", "", "`settings` over each row's own, such as heap=4g,gc=G1,run=25,tasks=2,threads=4,bored=10ms")
	flags.StringVar(&o.bento, "bento", "", "`settings` over each row's own, such as threads=2,batch=256,gogc=800,period=1ms")
	flags.BoolVar(&o.tune, "tune", false, "try the peers' settings, one run each, and print the best")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	if o.runs < 1 || o.scale <= 0 || o.nifiShare <= 0 || o.duration < time.Millisecond || o.warmUp <= 0 {
		return nil, errors.New("-runs, -scale, -nifi-share, -duration and -warm-up must be above zero")
	}
	var rows []string
	for _, l := range allLines(o) {
		rows = append(rows, l.row)
	}
	var badRow, badSide, badType error
	o.rows, badRow = choose("row", *only, slices.Compact(rows))
	o.sides, badSide = choose("side", *sides, allSides)
	o.types, badType = choose("component", *types, timedTypes())
	_, badNiFi := newTuning(nifiKnobs, o.nifi)
	_, badBento := newTuning(bentoKnobs, o.bento)
	return o, errors.Join(badRow, badSide, badType, badNiFi, badBento)
}

func choose(kind, list string, known []string) ([]string, error) {
	if list == "" {
		return slices.Clone(known), nil
	}
	chosen := strings.Split(list, ",")
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no %s is called %q: there are %s", kind, name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// resolvePaths makes paths absolute, since each side runs in a folder of its own.
func (o *options) resolvePaths() (err error) {
	if o.runnel, err = filepath.Abs(o.runnel); err != nil {
		return err
	}
	if _, err := exec.LookPath(o.runnel); err != nil {
		return err
	}
	for _, dir := range []*string{&o.dir, &o.profile} {
		if *dir == "" {
			continue
		}
		if *dir, err = filepath.Abs(*dir); err != nil {
			return err
		}
		if err := os.MkdirAll(*dir, 0o755); err != nil {
			return err
		}
	}
	return nil
}
