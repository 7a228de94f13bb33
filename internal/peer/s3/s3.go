//go:build unix

// Package s3 runs an S3 server, SeaweedFS, for a test or a benchmark.
package s3

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/daemon"
)

// The account that may do anything on the server.
const (
	AccessKey = "runnel-test-key"
	SecretKey = "runnel-test-4711"
	Region    = "us-west-2"
)

const identities = `{"identities": [{"name": "runnel", "actions": ["Admin", "Read", "Write", "List", "Tagging"],
	"credentials": [{"accessKey": "` + AccessKey + `", "secretKey": "` + SecretKey + `"}]}]}`

// Server is a running server. Each place is a bucket, and in a flow test each file is an object.
type Server struct {
	daemon.Daemon
	// Client is signed in.
	Client *s3.Client
	port   int
	// sockets are made in /tmp, whatever the flags say.
	sockets  []string
	creating sync.Mutex
}

// ForTest starts a server that ends with the test.
func ForTest(t testing.TB) *Server {
	t.Helper()
	server, err := Start(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server
}

// Start starts a server that keeps its data in dir.
func Start(ctx context.Context, dir string) (*Server, error) {
	program, err := daemon.Program("weed")
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600)); err != nil {
		return nil, err
	}
	args := []string{
		"-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.raftHashicorp", "-master.electionTimeout=200ms", "-master.heartbeatInterval=100ms",
		"-master.volumeSizeLimitMB=1024", "-volume.max=1000", "-volume.minFreeSpace=0", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock",
	}
	s := new(Server)
	for _, name := range []string{"master.port.grpc", "master.port", "volume.port.grpc", "volume.port", "filer.port.grpc", "filer.port", "s3.port.grpc", "s3.port"} {
		if s.port, err = freeport.Find(); err != nil {
			return nil, err
		}
		args = append(args, fmt.Sprintf("-%s=%d", name, s.port))
		if part, ok := strings.CutSuffix(name, ".port.grpc"); ok {
			s.sockets = append(s.sockets, fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%d.sock", part, s.port))
		}
	}
	s.Client = s3.New(s3.Options{
		BaseEndpoint: aws.String(s.URL()), Region: Region, UsePathStyle: true,
		// It answers 500 now and then, as when many buckets are new at once.
		Retryer: retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.RateLimiter, o.Backoff = 10, ratelimit.None, retry.NewExponentialJitterBackoff(300*time.Millisecond)
		}),
		Credentials: credentials.NewStaticCredentialsProvider(AccessKey, SecretKey, ""),
	})
	s.Daemon = daemon.Daemon{Dir: dir, Ready: s.probe, Command: func() *exec.Cmd {
		cmd := exec.Command(program, args...) //nolint:noctx // Kill ends it
		// Each bucket would otherwise get seven volumes.
		cmd.Env = []string{"HOME=" + dir, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1", "AWS_EC2_METADATA_DISABLED=true"}
		return cmd
	}}
	return s, s.Start(ctx)
}

// Kill is kill -9.
func (s *Server) Kill() {
	s.Daemon.Kill()
	for _, path := range s.sockets {
		_ = os.Remove(path) // it may not have been made
	}
}

// probe writes to two buckets. Until the server is 15 seconds old, only its very first write gets a volume.
func (s *Server) probe(ctx context.Context) error {
	// A write that is made to wait may then back off for much longer than it need.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for _, bucket := range []string{"probe", "second-probe"} {
		if err := s.Create(ctx, bucket); err != nil {
			return err
		}
		if err := s.Put(ctx, bucket, "probe", make([]byte, 4096)); err != nil {
			return err
		}
	}
	return nil
}

// Port is where it listens.
func (s *Server) Port() int { return s.port }

// URL is its endpoint.
func (s *Server) URL() string { return "http://" + daemon.Address(s.port) }

// Create makes a bucket, unless it is there.
func (s *Server) Create(ctx context.Context, bucket string) error {
	s.creating.Lock()
	defer s.creating.Unlock()
	if _, err := s.Client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket}); err == nil {
		return nil
	}
	_, err := s.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &bucket})
	if err != nil { // an attempt that failed may have made it all the same
		_, err = s.Client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket})
	}
	return err
}

// Put writes an object.
func (s *Server) Put(ctx context.Context, bucket, key string, content []byte) error {
	_, err := s.Client.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: bytes.NewReader(content)})
	return err
}

// Objects reads a whole bucket.
func (s *Server) Objects(ctx context.Context, bucket string) (map[string][]byte, error) {
	objects := map[string][]byte{}
	for pages := s3.NewListObjectsV2Paginator(s.Client, &s3.ListObjectsV2Input{Bucket: &bucket}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, o := range page.Contents {
			got, err := s.Client.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: o.Key})
			if err != nil {
				return nil, err
			}
			objects[*o.Key], err = io.ReadAll(got.Body)
			if err := errors.Join(err, got.Body.Close()); err != nil {
				return nil, err
			}
		}
	}
	return objects, nil
}

// Load makes a bucket hold the files of dir. It leaves alone the objects that are right already.
func (s *Server) Load(ctx context.Context, bucket, dir string) error {
	if err := s.Create(ctx, bucket); err != nil {
		return err
	}
	stale, err := s.Objects(ctx, bucket)
	if err != nil {
		return err
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(key string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		held, there := stale[key]
		delete(stale, key)
		content, err := os.ReadFile(filepath.Join(dir, key))
		if err != nil || there && bytes.Equal(held, content) {
			return err
		}
		return s.Put(ctx, bucket, key, content)
	})
	for key := range stale {
		_, failed := s.Client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: &key})
		err = errors.Join(err, failed)
	}
	return err
}

// Dump makes dir hold the objects of a bucket.
func (s *Server) Dump(ctx context.Context, bucket, dir string) error {
	objects, err := s.Objects(ctx, bucket)
	old, _ := os.ReadDir(dir) // it may not be there yet
	for _, entry := range old {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	for key, content := range objects {
		path := filepath.Join(dir, key)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
	}
	return err
}
