package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/retention"
)

// connectionNames is the state map in which the engine keeps each queue's name.
const connectionNames = "connections"

// queueTool is one `runnel queue`.
type queueTool struct {
	storage   storeFlags
	asJSON    bool
	limit     int64
	to        string
	confirmed bool

	store *store.Store
}

// heldQueue is a queue that holds data. Scripts rely on its names.
type heldQueue struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Queued amount `json:"queued"`

	queue *store.Queue
}

func queueCommand() *cobra.Command {
	t := &queueTool{}
	cmd := t.command("queue [FLOW]", "List, export or empty the queues of a stopped flow", 0, t.list)
	cmd.Long = `Queue works on the data folder of a flow that is not running. Alone, it is "queue list".

Give --data, or the flow file whose default folder to use. A CONNECTION is a name
or an id from the list, or the start of an id.`
	cmd.Example = `  runnel queue flow.yaml
  runnel queue show flow.yaml 'Read -[success]-> Write'
  runnel queue export --data ./data 3f2a --to ./saved
  runnel queue empty --data ./data 3f2a --yes`

	list := t.command("list [FLOW]", "List the queues that hold data", 0, t.list)
	show := t.commandOnOne("show", "List a queue's FlowFiles", t.show)
	export := t.commandOnOne("export", "Copy a queue's content and attributes to a folder", t.export)
	empty := t.commandOnOne("empty", "Drop all of a queue's FlowFiles", t.empty)
	for _, each := range []*cobra.Command{cmd, list, show} {
		each.Flags().BoolVar(&t.asJSON, "json", false, "print JSON")
	}
	show.Flags().Int64Var(&t.limit, "limit", 100, "list at most `N` FlowFiles; 0 lists all")
	export.Flags().StringVar(&t.to, "to", "", "the `DIR` to write, which must be new or empty")
	must(errors.Join(export.MarkFlagRequired("to"), export.MarkFlagDirname("to")))
	empty.Flags().BoolVar(&t.confirmed, "yes", false, "confirm that the FlowFiles are to be dropped")
	cmd.AddCommand(list, show, export, empty)
	return cmd
}

// command returns a command that takes an optional FLOW and then some operands, and
// works on the open data folder.
func (t *queueTool) command(use, short string, operands int, work func(operands []string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: completeFlows,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == operands {
				return nil
			}
			return needs([]string{"CONNECTION", "FLOW"}[:operands+1]...)(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			flows := len(args) - operands
			if err := t.open(args[:flows]); err != nil {
				return err
			}
			err := work(args[flows:])
			return errors.Join(err, t.store.Close())
		},
	}
	t.storage.declarePlaces(cmd)
	return cmd
}

func (t *queueTool) commandOnOne(name, short string, work func(heldQueue) error) *cobra.Command {
	return t.command(name+" [FLOW] CONNECTION", short, 1, func(operands []string) error {
		q, err := t.find(operands[0])
		if err != nil {
			return err
		}
		return work(q)
	})
}

func (t *queueTool) open(flows []string) (err error) {
	if t.storage.Dir, err = usedDataDir(t.storage.Dir, flows); err != nil {
		return err
	}
	// The flow may be run with more history than the default, and looking must not cut it short.
	keep := retention.Policy{MaxAge: math.MaxInt64, MaxBytes: math.MaxInt64}
	t.storage.Archive, t.storage.Provenance = keep, keep
	t.store, err = store.Open(t.storage.Options)
	if errors.Is(err, store.ErrInUse) {
		return advise(err, "Stop the flow first.")
	}
	return err
}

func (t *queueTool) queues() (held []heldQueue) {
	for _, q := range t.store.Queues() {
		if size, _ := q.Size(); size.Count > 0 {
			name, _ := t.store.State(connectionNames).Get(q.ID())
			held = append(held, heldQueue{q.ID(), cmp.Or(name, q.ID()), amount(size), q})
		}
	}
	slices.SortStableFunc(held, func(a, b heldQueue) int { return strings.Compare(a.Name, b.Name) })
	return held
}

func (t *queueTool) find(text string) (heldQueue, error) {
	var matches []heldQueue
	var names []string
	for _, q := range t.queues() {
		if q.ID == text {
			return q, nil
		}
		if names = append(names, q.Name); q.Name == text || text != "" && strings.HasPrefix(q.ID, text) {
			matches = append(matches, q)
		}
	}
	switch len(matches) {
	case 0:
		return heldQueue{}, advise(fmt.Errorf("no connection %q holds data%s", text, flow.Hint(text, names)), "'runnel queue list' shows those that do.")
	case 1:
		return matches[0], nil
	}
	return heldQueue{}, fmt.Errorf("%q could mean %d connections; give the whole id", text, len(matches))
}

func (t *queueTool) list([]string) error {
	held := t.queues()
	if t.asJSON {
		return sayJSON(orEmpty(held), "  ")
	}
	if held == nil {
		tell("nothing is queued in %s", t.storage.Dir)
		return nil
	}
	table := console.NewTable("ID", ">QUEUED", ">SIZE", "CONNECTION")
	for _, q := range held {
		table.Add(q.ID, console.Count(q.Queued.Count), console.Bytes(q.Queued.Bytes), q.Name)
	}
	return say(table.String())
}

func (t *queueTool) empty(q heldQueue) error {
	if !t.confirmed {
		return usagef("this would drop %s from %q for good; add --yes to do it", describeSize(store.Size(q.Queued)), q.Name)
	}
	txn := t.store.NewTxn(q.actor())
	defer txn.Close()
	dropped, err := txn.Empty(q.queue, "The queue was emptied with runnel queue empty.")
	if err == nil {
		err = t.store.Checkpoint()
	}
	if err != nil {
		return err
	}
	return say(fmt.Sprintf("Dropped %s from %q.\n", describeSize(dropped), q.Name))
}

func (q heldQueue) actor() *store.Actor {
	return &store.Actor{ID: q.ID, Name: q.Name, Type: "Connection"}
}
