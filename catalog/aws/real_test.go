//go:build integration || compat

package aws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/sftp"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/acceptance"
	"runnel.example/runnel/internal/compat"
	peer "runnel.example/runnel/internal/peer/s3"
	"runnel.example/runnel/internal/peer/sshd"
)

func TestMain(m *testing.M) { acceptance.Main(m, All...) }

// TestRealS3 shares one server, which is slow to start.
func TestRealS3(t *testing.T) {
	t.Parallel()
	server := peer.ForTest(t)
	t.Run("flows", func(t *testing.T) { compat.RunOn(t, server, "testdata/*.server.yaml", testTypes...) })
	t.Run("example", func(t *testing.T) {
		compat.RunOn(t, bothEnds{sshd.ForTest(t), server}, "../../examples/sftp-to-s3/*.server.yaml", slices.Concat(All, sftp.All, core.All)...)
	})
	for name, test := range map[string]func(bucket){
		"paging": trapPaging, "old-time": trapListingByTime, "concurrent-uploads": trapConcurrentUploads, "resuming": resuming,
		"metadata": metadataRoundTrip, "versions": versions, "copy-in-parts": copyInParts, "verification": verification,
	} {
		t.Run(name, func(t *testing.T) {
			must(t, server.Create(t.Context(), name))
			test(bucket{t, server, name})
		})
	}
}

func TestRealAcceptance(t *testing.T) {
	t.Parallel()
	server := peer.ForTest(t)
	shared := fmt.Sprintf(`Bucket: "#{place}", AWS Credentials Provider Service: Keys, Endpoint Override URL: "%s"`, server.URL())
	acceptance.Run(t, acceptance.Connector{
		Server: server, Secret: peer.SecretKey, Refusal: "SignatureDoesNotMatch", Prepare: server.Create, Page: 1000,
		Services: `Keys: {type: AWSCredentialsProviderControllerService, properties: {Access Key ID: ` + peer.AccessKey + `, Secret Access Key: "#{secret}"}}`,
		Put:      `Put: {type: PutS3Object, properties: {` + shared + `}, penalty: 100 ms, terminate: success, to: {failure: Put}}`,
		Get: `ListS3: {properties: {` + shared + `}, schedule: 100 ms, yield: 100 ms, to: FetchS3Object}
FetchS3Object: {properties: {` + shared + `}, penalty: 100 ms, to: {success: Out, failure: FetchS3Object}}`,
	})
}

// bothEnds is an SFTP server whose directory, after a round, also shows a bucket.
type bothEnds struct {
	*sshd.Server
	store *peer.Server
}

func (b bothEnds) Words() []string { return append(b.Server.Words(), "$S3_URL", b.store.URL()) }

func (b bothEnds) Load(ctx context.Context, place, dir string) error {
	return errors.Join(b.Server.Load(ctx, place, dir), b.store.Create(ctx, place))
}

func (b bothEnds) Dump(ctx context.Context, place, dir string) error {
	return b.store.Dump(ctx, place, filepath.Join(dir, "bucket"))
}

type bucket struct {
	*testing.T
	server *peer.Server
	name   string
}

func (b bucket) run(processor *component.Type, properties ...string) *componenttest.Run {
	return at(b.T, processor, b.server.URL(), append(properties, "Bucket", b.name)...)
}

func (b bucket) put(key, content string) {
	b.Helper()
	must(b.T, b.server.Put(b.Context(), b.name, key, []byte(content)))
}

func (b bucket) get(key string) string {
	b.Helper()
	objects, err := b.server.Objects(b.Context(), b.name)
	must(b.T, err)
	return string(objects[key])
}

func (b bucket) uploads() int {
	b.Helper()
	out, err := b.server.Client.ListMultipartUploads(b.Context(), &s3.ListMultipartUploadsInput{Bucket: &b.name})
	must(b.T, err)
	return len(out.Uploads)
}

// through returns an endpoint that shows a test each request, and passes it on unless that returns false.
func (b bucket) through(see func(http.ResponseWriter, *http.Request) bool) string {
	target, err := url.Parse(b.server.URL())
	must(b.T, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	return serve(b.T, func(w http.ResponseWriter, r *http.Request) {
		if see(w, r) {
			proxy.ServeHTTP(w, r)
		}
	})
}

func listedKeys(run *componenttest.Run) (keys []string) {
	run.Drain()
	for _, out := range run.All("success") {
		keys = append(keys, out.Attributes["filename"])
	}
	slices.Sort(keys)
	return keys
}

func (b bucket) wantListed(run *componenttest.Run, keys ...string) {
	b.Helper()
	if got := listedKeys(run); !slices.Equal(got, keys) {
		b.Errorf("listed %d keys, want %d: %.200q\n%q", len(got), len(keys), strings.Join(got, " "), run.Logs())
	}
}

func trapPaging(b bucket) {
	keys := map[string]bool{}
	var puts errgroup.Group
	puts.SetLimit(8)
	for i := range 1001 {
		key := fmt.Sprintf("m +%04d", i)
		keys[key] = true
		puts.Go(func() error { return b.server.Put(b.Context(), b.name, key, nil) })
	}
	must(b.T, puts.Wait())
	for i, properties := range [][]string{{"List Type", "1"}, {"List Type", "2"}, {"Use Versions", "true"}} {
		before, after := fmt.Sprint("a", i), fmt.Sprint("z", i)
		keys[before], keys[after] = true, true
		var requests atomic.Int32
		endpoint := b.through(func(http.ResponseWriter, *http.Request) bool {
			if requests.Add(1) == 2 {
				return errors.Join(b.server.Put(b.Context(), b.name, before, nil), b.server.Put(b.Context(), b.name, after, nil)) == nil
			}
			return true
		})
		run := at(b.T, ListS3, endpoint, append(properties, "Bucket", b.name)...)
		b.wantListed(run, slices.Sorted(maps.Keys(keys))...)
		run.Restart()
		b.wantListed(run)
	}
}

// trapListingByTime finishes an upload after a later object has been listed. S3 gives it the time that it began.
func trapListingByTime(b bucket) {
	client, key := b.server.Client, "slow"
	upload, err := client.CreateMultipartUpload(b.Context(), &s3.CreateMultipartUploadInput{Bucket: &b.name, Key: &key})
	must(b.T, err)
	part, err := client.UploadPart(b.Context(), &s3.UploadPartInput{Bucket: &b.name, Key: &key, UploadId: upload.UploadId, PartNumber: new(int32(1)), Body: strings.NewReader("x")})
	must(b.T, err)
	run := b.run(ListS3)
	b.put("quick", "one")
	b.wantListed(run, "quick")
	_, err = client.CompleteMultipartUpload(b.Context(), &s3.CompleteMultipartUploadInput{
		Bucket: &b.name, Key: &key, UploadId: upload.UploadId,
		MultipartUpload: &types.CompletedMultipartUpload{Parts: []types.CompletedPart{{ETag: part.ETag, PartNumber: new(int32(1))}}},
	})
	must(b.T, err)
	b.put("quick", "two")
	b.wantListed(run, "quick", "slow")
}

var inParts = []string{"Object Key", "large", "Multipart Threshold", "50 MB", "Multipart Part Size", "50 MB"}

func large(seed string) string { return strings.Repeat(seed, 51<<20/len(seed)) }

func trapConcurrentUploads(b bucket) {
	// Neither upload may send a part until both have begun.
	var begun atomic.Int32
	both := make(chan struct{})
	endpoint := b.through(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost && r.URL.Query().Has("uploads") && begun.Add(1) == 2 {
			close(both)
		} else if r.URL.Query().Has("partNumber") {
			<-both
		}
		return true
	})
	contents := []string{large("one"), large("another")}
	var runs []*componenttest.Run
	for _, content := range contents {
		run := at(b.T, PutS3Object, endpoint, append(inParts, "Bucket", b.name)...)
		run.Enqueue(content)
		run.Send()
		runs = append(runs, run)
	}
	for _, run := range runs {
		run.Drain()
		run.Next("success").Attr("s3.apimethod", "multipartupload")
	}
	if got := b.get("large"); !slices.Contains(contents, got) || b.uploads() != 0 {
		b.Errorf("the object has %d bytes and is neither content, or an upload is left", len(got))
	}
}

// resuming delivers one batch twice, so that the FlowFile is the same.
func resuming(b bucket) {
	var first, second atomic.Int32
	endpoint := b.through(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Query().Get("partNumber") {
		case "1":
			first.Add(1)
		case "2":
			if second.Add(1) <= 3 {
				_, _ = io.Copy(io.Discard, r.Body)
				refuse(w, http.StatusServiceUnavailable, "SlowDown")
				return false
			}
		}
		return true
	})
	twice := component.Sink("test.Twice", "", func(s *component.Spec) component.SinkFunc {
		put := putS3Object(s)
		return func(ctx context.Context, batch []component.Parcel) error {
			if err := put(ctx, batch); err != nil || batch[0].Err == nil {
				return errors.New("the first attempt did not fail as it should")
			}
			batch[0].Err = nil
			return put(ctx, batch)
		}
	})
	notes, content := b.TempDir(), large("0123456")
	run := at(b.T, twice, endpoint, append(inParts, "Bucket", b.name, "Temporary Directory Multipart State", notes)...)
	run.Enqueue(content)
	run.Drain()
	run.Next("success")
	if left, _ := os.ReadDir(notes); b.get("large") != content || first.Load() != 1 || len(left) > 0 || b.uploads() != 0 {
		b.Errorf("the object is wrong, or the first part was sent %d times, or %d notes or an upload are left", first.Load(), len(left))
	}
}

func metadataRoundTrip(b bucket) {
	put := b.run(PutS3Object, "Object Key", "key", "Content Type", "text/csv", "origin", "${origin}", "Object Tags Prefix", "t.", "Remove Tag Prefix", "true")
	put.Enqueue("one", "filename", "2024/März 1.csv", "origin", "the shop", "t.cost centre", "a+b=c")
	put.Drain()
	put.Next("success")
	list := b.run(ListS3, "Write Object Tags", "true", "Write User Metadata", "true")
	list.Drain()
	list.Next("success").Attr("s3.tag.cost centre", "a+b=c").Attr("s3.user.metadata.origin", "the shop")
	fetch := b.run(FetchS3Object)
	fetch.Enqueue("", "filename", "key")
	fetch.Drain()
	fetch.Next("success").Content("one").Attr("filename", "März 1.csv").Attr("path", "2024").Attr("mime.type", "text/csv").Attr("origin", "the shop")
}

func versions(b bucket) {
	_, err := b.server.Client.PutBucketVersioning(b.Context(), &s3.PutBucketVersioningInput{
		Bucket: &b.name, VersioningConfiguration: &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled},
	})
	must(b.T, err)
	put := b.run(PutS3Object, "Object Key", "key")
	put.Enqueue("old")
	put.Enqueue("new")
	put.Drain()
	old, latest := put.Next("success").Attributes["s3.version"], put.Next("success").Attributes["s3.version"]
	list := b.run(ListS3, "Use Versions", "true")
	list.Drain()
	list.Next("success").Attr("s3.version", latest).Attr("s3.isLatest", "true")
	list.Next("success").Attr("s3.version", old).Attr("s3.isLatest", "false")
	fetch := b.run(FetchS3Object, "Object Key", "key", "Version", old)
	fetch.Enqueue("")
	fetch.Drain()
	fetch.Next("success").Content("old")
	remove := b.run(DeleteS3Object, "Object Key", "key", "Version", latest)
	remove.Enqueue("")
	remove.Drain()
	if remove.Next("success"); b.get("key") != "old" {
		b.Errorf("the object is %q", b.get("key"))
	}
}

func copyInParts(b bucket) {
	content := strings.Repeat("0123456", 1<<20)
	put := b.run(PutS3Object, "Content Type", "text/csv", "origin", "the shop", "Object Tags Prefix", "t.")
	put.Enqueue(content, "filename", "a", "t.colour", "red")
	put.Drain()
	smallParts := component.Sink("test.Copy", "", func(s *component.Spec) component.SinkFunc { return copyS3Object(s, 5<<20) })
	run := at(b.T, smallParts, b.server.URL(), "Source Bucket", b.name, "Destination Bucket", b.name)
	run.Enqueue("", "filename", "a")
	run.Drain()
	if run.Next("success"); b.get("a-1") != content {
		b.Error("the copy differs")
	}
	list := b.run(ListS3, "Prefix", "a-1", "Write Object Tags", "true", "Write User Metadata", "true")
	list.Drain()
	if etag := list.Next("success").Attr("s3.tag.t.colour", "red").Attr("s3.user.metadata.origin", "the shop").Attributes["s3.etag"]; !strings.HasSuffix(etag, "-2") {
		b.Errorf("the ETag %s is not that of two parts", etag)
	}
}

func verification(b bucket) {
	b.put("a", "one")
	for want, steps := range map[string][]component.Step{
		"SUCCESSFUL Objects that match the filters: 1.": b.run(ListS3).Verify(),
		"SUCCESSFUL s3://verification/a has 3 bytes.":   b.run(FetchS3Object).Verify("filename", "a"),
		"SKIPPED Object Key has an expression":          b.run(FetchS3Object).Verify(),
		"SUCCESSFUL The bucket verification is there":   b.run(PutS3Object).Verify(),
		"FAILED operation error S3: HeadBucket":         b.run(PutS3Object).Set("Bucket", "missing").Verify(),
	} {
		if got := fmt.Sprint(steps[0].Outcome, " ", steps[0].Explanation); !strings.HasPrefix(got, want) {
			b.Errorf("got %q, want %q", got, want)
		}
	}
}
