package cli

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/store/kv"
)

// Where the digest of the file that --flow last brought is kept.
const seedTable, seedKey = "server", "flow-file"

// seed is what the settings ask of a server's flow: a file to follow, and values for parameters.
type seed struct {
	file   string
	values parameters
	log    *slog.Logger
	// document is nil if there is no file.
	document *flow.Document
	digest   string
}

// readSeed comes before the data folder is opened, so a file that does not read changes nothing.
func (s *serving) readSeed(values parameters, catalog *plan.Catalog) (*seed, error) {
	d := &seed{file: s.flowFile, values: values, log: s.log}
	if d.file == "" {
		return d, nil
	}
	file, err := os.Open(d.file)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, flow.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if d.document, err = flowio.Read(d.file, data, catalog); err != nil {
		return nil, err
	}
	if d.document, _, err = values.apply(d.document); err != nil {
		return nil, fmt.Errorf("%s: %w", d.file, err)
	}
	sum := sha256.Sum256(data)
	d.digest = hex.EncodeToString(sum[:])
	return d, nil
}

// plant follows the file only if that has changed since it was last followed, so a mere
// restart takes back no edit. Values for parameters are set at every start.
func (d *seed) plant(ctx context.Context, n *node.Node) error {
	var followed string
	if err := n.KV.View(func(r kv.Reader) error { followed = string(r.Get(seedTable, seedKey)); return nil }); err != nil {
		return err
	}
	switch {
	case d.document == nil:
		return d.setParameters(ctx, n)
	case followed == d.digest:
		d.log.Info("the flow file is as it was, so the stored flow goes on, with any edits made since", "flow", d.file)
		return d.setParameters(ctx, n)
	case followed == "" && !isBlank(n.Control.Snapshot().Document):
		return advise(fmt.Errorf("the data folder %s holds a flow that did not come from --flow, and %s would replace it", n.Store.Dir, d.file),
			"Start without --flow and use 'runnel apply', which shows the difference first; or give another --data.")
	}
	if followed == "" {
		// Or a crash just after the edit would leave a flow that seems to be someone's own.
		if err := noteFollowed(n, "none"); err != nil {
			return err
		}
	}
	if err := d.follow(ctx, n); err != nil {
		if followed == "" {
			_ = noteFollowed(n, "") // the first error is the one to report
		}
		return err
	}
	return noteFollowed(n, d.digest)
}

func noteFollowed(n *node.Node, digest string) error {
	return n.KV.Update(func(w kv.Writer) error {
		w.Put(seedTable, seedKey, []byte(digest))
		return nil
	})
}

// isBlank overlooks the queues that a node recovers from a folder that `runnel run` used.
func isBlank(doc *flow.Document) bool {
	for c := range doc.Components() {
		if c.Kind() != flow.KindFunnel && c.Kind() != flow.KindConnection && c.Info().ID != doc.Root().ID {
			return false
		}
	}
	return true
}

func (d *seed) follow(ctx context.Context, n *node.Node) error {
	result, err := n.Control.Edit(ctx, control.Edit{
		User: control.System, Summary: fmt.Sprintf("Load the flow file %q", filepath.Base(d.file)),
		Change: func(now *control.Snapshot) (*flow.Document, error) {
			options := graft.Options{Catalog: n.Catalog, Parameters: graft.Replace, Start: true}
			synced, err := graft.Sync(now.Document, now.Document.Root().ID, d.document, options)
			if err != nil {
				return nil, err
			}
			return d.withValues(synced.Document)
		},
		Verify: func(_ *control.Snapshot, after *plan.Plan) error { return refuseBlocked(after, d.file, d.log) },
	})
	if err != nil {
		return advise(fmt.Errorf("%s: %w", d.file, err), "The stored flow is unchanged. Mend the file, or start without --flow.")
	}
	d.log.Info("loaded the flow file", "flow", d.file, "changes", len(flow.Diff(result.Before.Document, result.After.Document, n.Catalog)))
	return nil
}

func (d *seed) setParameters(ctx context.Context, n *node.Node) error {
	if len(d.values.named)+len(d.values.variables) == 0 {
		return nil
	}
	_, err := n.Control.Edit(ctx, control.Edit{
		User: control.System, Summary: "Set parameters from the server's settings",
		Change: func(now *control.Snapshot) (*flow.Document, error) { return d.withValues(now.Document) },
	})
	return err
}

func (d *seed) withValues(doc *flow.Document) (*flow.Document, error) {
	doc, unused, err := d.values.apply(doc)
	for _, variable := range unused {
		d.log.Warn(variable + " names no parameter of this flow")
	}
	return doc, err
}
