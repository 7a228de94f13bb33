package cli

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/store"
)

// storeFlags say where a flow keeps its data, and how much history.
type storeFlags struct{ store.Options }

func (f *storeFlags) declarePlaces(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Dir, "data", "", "the `DIR` for queues, content, state and provenance (default: one for each flow file, under ~/.local/state/runnel)")
	flags.StringArrayVar(&f.Volumes, "content-volume", nil, "another `DIR` for content; repeatable")
	withVariables(flags, "data", "content-volume")
	must(errors.Join(cmd.MarkFlagDirname("data"), cmd.MarkFlagDirname("content-volume")))
}

func (f *storeFlags) declare(cmd *cobra.Command) {
	f.declarePlaces(cmd)
	flags := cmd.Flags()
	flags.Var((*duration)(&f.Archive.MaxAge), "archive-age", "how long dropped content is kept (default 24h)")
	flags.Var((*dataSize)(&f.Archive.MaxBytes), "archive-size", "how much dropped content is kept (default 10GB)")
	flags.Var((*duration)(&f.Provenance.MaxAge), "provenance-age", "how long provenance is kept (default 30d)")
	flags.Var((*dataSize)(&f.Provenance.MaxBytes), "provenance-size", "how much provenance is kept (default 10GB)")
	withVariables(flags, "archive-age", "archive-size", "provenance-age", "provenance-size")
}

// open opens the data folder, after setting Dir to the flow file's own if it is empty.
func (f *storeFlags) open(flowFile string, log *slog.Logger) (s *store.Store, err error) {
	if f.Dir == "" {
		if f.Dir, err = defaultDataDir(flowFile); err != nil {
			return nil, err
		}
	}
	f.Log = log
	s, err = store.Open(f.Options)
	if errors.Is(err, store.ErrInUse) {
		err = advise(err, "Stop that process, or give this run a folder of its own with --data.")
	}
	return s, err
}
