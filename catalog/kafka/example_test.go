//go:build integration

package kafka_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"runnel.example/runnel/catalog/aws"
	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/parquet"
	"runnel.example/runnel/internal/compat"
	peer "runnel.example/runnel/internal/peer/kafka"
	"runnel.example/runnel/internal/peer/s3"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// archive is a topic to read from, and a bucket to look into.
type archive struct {
	*peer.Broker
	store   *s3.Server
	parquet record.ReaderFactory
}

func (a archive) Words() []string { return []string{"$S3_URL", a.store.URL()} }

func (a archive) Load(ctx context.Context, place, dir string) error {
	return errors.Join(a.store.Create(ctx, place), a.Broker.Load(ctx, place, dir))
}

func (a archive) Dump(ctx context.Context, place, dir string) error {
	objects, err := a.store.Objects(ctx, place)
	for key, content := range objects {
		if filepath.Ext(key) == ".parquet" {
			_, records, unreadable := recordtest.ReadAll(a.parquet, recordtest.NewInput(content), record.ReadOptions{})
			content, err = []byte(recordtest.Lines(records)), errors.Join(err, unreadable)
		}
		path := filepath.Join(dir, "bucket", key)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
	}
	return err
}

func TestRealExample(t *testing.T) {
	store := s3.ForTest(t)
	servers := archive{peer.ForTest(t, peer.Options{}), store, recordtest.Reader(t, parquet.Reader)}
	compat.RunOn(t, servers, "../../examples/kafka-to-parquet-on-s3/*.server.yaml", slices.Concat(types, core.All, parquet.All, aws.All)...)
}
