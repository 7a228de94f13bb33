package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/store"
)

// queueSource is a data folder or a server. Its String says which.
type queueSource interface {
	fmt.Stringer
	io.Closer
	// queues lists those that hold data, by name.
	queues() []heldQueue
	find(text string) (heldQueue, error)
	// walk visits a queue's first FlowFiles. Content can be read only during the visit.
	walk(ctx context.Context, q heldQueue, limit int64, withContent bool, visit func(f queuedFile, content io.Reader) error) error
	// empty returns what it has dropped, also with an error.
	empty(ctx context.Context, q heldQueue) (store.Size, error)
}

// queueTool is one `runnel queue`.
type queueTool struct {
	storage   storeFlags
	server    serverFlags
	asJSON    bool
	limit     int64
	to        string
	confirmed bool

	source queueSource
}

// heldQueue is a queue that holds data. Scripts rely on its names.
type heldQueue struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Queued amount `json:"queued"`
}

func queueCommand() *cobra.Command {
	t := &queueTool{}
	cmd := t.command("queue [FLOW]", "List, export or empty the queues of a server or a stopped flow", 0, t.list)
	cmd.Long = `Queue works on a server, or on the data folder of a flow that is not running. Alone,
it is "queue list".

For a folder, give --data, or the flow file whose default folder to use. A CONNECTION
is a name or an id from the list, or the start of an id.`
	cmd.Example = `  runnel queue
  runnel queue flow.yaml
  runnel queue show flow.yaml 'Read -[success]-> Write'
  runnel queue export --data ./data 3f2a --to ./saved
  runnel queue empty --data ./data 3f2a --yes`

	list := t.command("list [FLOW]", "List the queues that hold data", 0, t.list)
	show := t.commandOnOne("show", "List a queue's FlowFiles", t.show)
	export := t.commandOnOne("export", "Copy a queue's content and attributes to a folder", t.export)
	empty := t.commandOnOne("empty", "Drop all of a queue's FlowFiles", t.empty)
	for _, each := range []*cobra.Command{cmd, list, show} {
		jsonFlag(each, &t.asJSON)
	}
	show.Flags().Int64Var(&t.limit, "limit", 100, "list at most `N` FlowFiles; 0 lists all")
	export.Flags().StringVar(&t.to, "to", "", "the `DIR` to write, which must be new or empty")
	must(errors.Join(export.MarkFlagRequired("to"), export.MarkFlagDirname("to")))
	empty.Flags().BoolVar(&t.confirmed, "yes", false, "confirm that the FlowFiles are to be dropped")
	cmd.AddCommand(list, show, export, empty)
	return cmd
}

// command returns a command that takes an optional FLOW and then some operands, and
// works on the open source.
func (t *queueTool) command(use, short string, operands int, work func(ctx context.Context, operands []string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: completeFlows,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == operands {
				return nil
			}
			return needs([]string{"CONNECTION", "FLOW"}[:operands+1]...)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			flows := len(args) - operands
			if t.source, err = t.open(cmd.Context(), args[:flows]); err != nil {
				return err
			}
			err = work(cmd.Context(), args[flows:])
			return errors.Join(err, t.source.Close())
		},
	}
	t.storage.declarePlaces(cmd)
	t.server.declare(cmd)
	return cmd
}

func (t *queueTool) commandOnOne(name, short string, work func(context.Context, heldQueue) error) *cobra.Command {
	return t.command(name+" [FLOW] CONNECTION", short, 1, func(ctx context.Context, operands []string) error {
		q, err := t.source.find(operands[0])
		if err != nil {
			return err
		}
		return work(ctx, q)
	})
}

func (t *queueTool) open(ctx context.Context, flows []string) (queueSource, error) {
	c, err := t.server.connectUnlessFolder(t.storage.Dir, flows)
	if err != nil {
		return nil, err
	}
	if c == nil {
		return openFolderQueues(t.storage.Options, flows)
	}
	outline, err := c.Outline(ctx)
	return serverQueues{c, outline}, err
}

func (t *queueTool) list(context.Context, []string) error {
	held := t.source.queues()
	if t.asJSON {
		return sayJSON(wire.OrEmpty(held), "  ")
	}
	if held == nil {
		tell("nothing is queued in %s", t.source)
		return nil
	}
	table := console.NewTable("ID", ">QUEUED", ">SIZE", "CONNECTION")
	for _, q := range held {
		table.Add(q.ID, console.Count(q.Queued.Count), console.Bytes(q.Queued.Bytes), q.Name)
	}
	return say(table.String())
}

func (t *queueTool) empty(ctx context.Context, q heldQueue) error {
	if !t.confirmed {
		return usagef("this would drop %s from %q in %s for good; add --yes to do it", describeSize(store.Size(q.Queued)), q.Name, t.source)
	}
	dropped, err := t.source.empty(ctx, q)
	if err != nil && dropped.Count == 0 {
		return err
	}
	return errors.Join(err, say(fmt.Sprintf("Dropped %s from %q.\n", describeSize(dropped), q.Name)))
}
