package cli

import (
	"errors"
	"os"
	"runtime"
	"runtime/pprof"

	"github.com/spf13/cobra"
)

// profileFlags are for work on Runnel itself, so help leaves them out.
type profileFlags struct{ cpu, memory string }

func (f *profileFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cpu, "cpuprofile", "", "write a CPU profile to `FILE`")
	cmd.Flags().StringVar(&f.memory, "memprofile", "", "write a memory profile to `FILE`")
	must(errors.Join(cmd.Flags().MarkHidden("cpuprofile"), cmd.Flags().MarkHidden("memprofile")))
}

// around profiles some work.
func (f *profileFlags) around(work func() error) error {
	if f.cpu != "" {
		file, err := os.Create(f.cpu)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return errors.Join(work(), f.writeMemory())
}

func (f *profileFlags) writeMemory() error {
	if f.memory == "" {
		return nil
	}
	file, err := os.Create(f.memory)
	if err != nil {
		return err
	}
	runtime.GC() // a profile shows the heap as of the last collection
	return errors.Join(pprof.Lookup("allocs").WriteTo(file, 0), file.Close())
}
