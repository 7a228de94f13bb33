package aws

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/catalog/internal/listing/listrecords"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// ListS3 makes an empty FlowFile for each new or changed object in a bucket.
var ListS3 = component.Source(s3Package+"ListS3",
	"Makes an empty FlowFile for each new or changed object in an S3 bucket, for FetchS3Object to fill.", listS3).In(bundle)

const listDetails = `Both tracking strategies remember a fingerprint of each object's key, version, time, size and ETag, in state that commits
with the FlowFiles. So each is listed once, even if it appears with an old time, as a multipart upload does, or while a listing is under way.
A crash neither repeats nor skips one. No cache service is needed.

An object that is gone, or outside the ages, is forgotten. A change of bucket, region, prefix or strategy forgets everything, with a warning.

Objects come in the server's order, a page at a time, and a listing that back pressure cuts short goes on where it stopped.
Each tracked object takes 11 bytes of state and 8 of index, in memory, and at most 50 million are tracked. Every listing reads all the pages,
at one request for each 1,000 objects.

With a Record Writer, a FlowFile holds up to 100,000 records, with the fields ´key´, ´bucket´, ´owner´, ´etag´, ´lastModified´, ´size´,
´storageClass´, ´latest´, ´versionId´, ´tags´ and ´userMetadata´.`

type lister struct {
	*client
	memory                             listing.Bucket[*listed]
	bucket, prefix                     *component.Expression[string]
	writer                             *component.Property[record.WriterFactory]
	minAge, maxAge                     *component.Property[time.Duration]
	batchSize                          *component.Property[int]
	withTags, withMetadata, ofVersions *component.Property[bool]
	delimiter, listType                *component.Property[string]
	payer                              *component.Property[types.RequestPayer]
	success                            *component.Relationship
}

func listS3(s *component.Spec) component.SourceFunc {
	l := &lister{client: newClient(s)}
	l.memory.Tracking = listing.Tracking{Spec: s, Noun: "object", Resets: "the bucket, the prefix or the strategy"}
	l.memory.Begin, l.memory.Group, l.memory.Prepare, l.memory.Emit = l.begin, l.group, l.prepare, l.emit

	l.bucket = component.Expr(s, "Bucket", component.NonEmpty, "The name of the bucket.")
	l.declareRegion()
	l.custom.Environment()
	l.declareCredentials()
	l.memory.DeclareStrategy()
	l.memory.DeclareEntities(true)
	l.writer = listrecords.DeclareWriter(s)
	l.minAge = component.Prop(s, "Minimum Object Age", component.Duration, "Objects modified more recently than this wait.").Default("0 sec").Formerly("min-age")
	l.maxAge = component.Prop(s, "Maximum Object Age", component.Duration, "Objects modified longer ago than this are passed over.").Optional().Formerly("max-age")
	l.batchSize = component.Prop(s, "Listing Batch Size", component.PositiveInt,
		"Without a Record Writer, the most FlowFiles that are made in one step.").Default("100").Optional()
	l.withTags = component.Prop(s, "Write Object Tags", component.Bool, "Whether to add each object's tags, which takes a request.").
		Default("false").Formerly("write-s3-object-tags")
	l.withMetadata = component.Prop(s, "Write User Metadata", component.Bool, "Whether to add each object's metadata, which takes a request.").
		Default("false").Formerly("write-s3-user-metadata")
	l.declareTimeout()
	l.declareEndpoint()
	l.declareProxy()
	l.delimiter = component.Prop(s, "Delimiter", component.NonEmpty, "Keys that have this after the prefix are passed over. `/` lists one folder alone.").
		Optional().Formerly("delimiter")
	l.prefix = component.Expr(s, "Prefix", component.String, "What keys must start with, such as `orders/`.").Optional().Environment().Formerly("prefix")
	l.ofVersions = component.Prop(s, "Use Versions", component.Bool, "Whether to list every version of an object.").Default("false").Formerly("use-versions")
	l.listType = component.Prop(s, "List Type", component.Choices(
		component.Choice{Value: "1", Label: "List Objects V1", Doc: "Also gives each object's owner."},
		component.Choice{Value: "2", Label: "List Objects V2", Doc: "The only kind that directory buckets have."},
	), "Which call lists the objects.").Default("1").Formerly("list-type")
	l.payer = declarePayer(s)

	l.success = s.Relationship("success", "One empty FlowFile for each object, or the records of a listing.")
	s.Writes("filename", "The object's key.")
	s.Writes("s3.bucket", "The bucket.")
	s.Writes("s3.region", "The region.")
	s.Writes("s3.owner", "The ID of the object's owner, if the server says.")
	s.Writes("s3.etag", "The object's ETag.")
	s.Writes("s3.lastModified", "The object's time, in milliseconds since 1970.")
	s.Writes("s3.length", "The object's size in bytes.")
	s.Writes("s3.storeClass", "The object's storage class.")
	s.Writes("s3.isLatest", "Whether this is the object's latest version.")
	s.Writes("s3.version", "With Use Versions, the version.")
	s.Writes(tagPrefix+"NAME", "With Write Object Tags, each tag.")
	s.Writes("s3.user.metadata.NAME", "With Write User Metadata, each item.")
	s.Stateful("The fingerprints of the objects listed.", component.Cluster)
	s.PrimaryNodeOnly()
	s.Tags("list", "ingest", "source")
	s.Details(prose.Markdown(listDetails, testedAgainst))
	s.Validate(func() error {
		if l.maxAge.IsSet() && l.maxAge.Get() <= l.minAge.Get() {
			return l.maxAge.Invalidf("must be more than %s", l.minAge.Name())
		}
		return nil
	})
	l.verify("List the bucket", l.verifyListing)
	return l.memory.Source()
}

func declarePayer(s *component.Spec) *component.Property[types.RequestPayer] {
	kind := component.Convert(component.Bool, func(pays bool) (types.RequestPayer, error) {
		if pays {
			return types.RequestPayerRequester, nil
		}
		return "", nil
	})
	return component.Prop(s, "Requester Pays", kind, "Whether to accept the charges of a bucket that passes them on.").Default("false").Formerly("requester-pays")
}

// listed is an object as a listing gives it.
type listed struct {
	object
	etag, class    string
	owner, version *string
	modified       time.Time
	size           int64
	latest         bool
	tags, metadata map[string]string
}

func (o *listed) Modified() int64 { return o.modified.UnixNano() }

func (o *listed) Identity() string {
	return fmt.Sprintf("%s\x00%s\x00%s\x00%d\x00%d", o.key, aws.ToString(o.version), o.etag, o.modified.UnixMilli(), o.size)
}

func (l *lister) begin() (settings string, pages listing.Pages[*listed], err error) {
	p := &pager{lister: l}
	var errs [3]error
	p.at.region, errs[0] = l.regionOf(nil)
	p.at.bucket, errs[1] = l.bucket.Eval(nil)
	p.at.key, errs[2] = l.prefix.Eval(nil)
	return fmt.Sprintf("%s %s %s", l.memory.Strategy.Get(), p.at.region, p.at), p.next, errors.Join(errs[:]...)
}

// admits lets in an object from a clock that is ahead, unless there is a minimum age.
func (l *lister) admits(o *listed) bool {
	age := max(0, time.Since(o.modified))
	return age >= l.minAge.Get() && (!l.maxAge.IsSet() || age <= l.maxAge.Get())
}

func (l *lister) group() (size int, gather bool) {
	if l.writer.IsSet() {
		return listrecords.Max, true
	}
	return l.batchSize.Get(), false
}

func (l *lister) prepare(ctx context.Context, objects []*listed) error {
	if !l.withTags.Get() && !l.withMetadata.Get() {
		return nil
	}
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(width)
	for _, o := range objects {
		requests.Go(func() error { return l.describe(ctx, o) })
	}
	return requests.Wait()
}

// describe does without what the server refuses, and fails for what it may give later.
func (l *lister) describe(ctx context.Context, o *listed) error {
	var noTags, noMetadata error
	if l.withTags.Get() && o.tags == nil {
		o.tags, noTags = l.tagsOf(ctx, o.object, o.version, l.payer.Get())
	}
	if l.withMetadata.Get() && o.metadata == nil {
		var head *s3.HeadObjectOutput
		head, noMetadata = l.api().HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: o.version, RequestPayer: l.payer.Get()}, o.in)
		if noMetadata == nil {
			o.metadata = head.Metadata
		}
	}
	err := errors.Join(judge(noTags), judge(noMetadata))
	if err == nil || transfer.IsPassing(err) || ctx.Err() != nil {
		return err
	}
	l.spec.Log().Warn("listing an object without its tags or metadata", "key", o.key, "error", err)
	return nil
}

func (l *lister) emit(ctx context.Context, s component.Session, objects []*listed) error {
	if l.writer.IsSet() {
		f := s.Create()
		f.Set("s3.region", objects[0].region)
		if err := listrecords.Write(ctx, f, l.writer.Get(), listSchema(), objects, (*listed).values); err != nil {
			return err
		}
		return s.Transfer(f, l.success)
	}
	for _, o := range objects {
		f := s.Create()
		f.Set("filename", o.key)
		f.Set("s3.bucket", o.bucket)
		f.Set("s3.region", o.region)
		f.Set("s3.etag", o.etag)
		f.Set("s3.lastModified", strconv.FormatInt(o.modified.UnixMilli(), 10))
		f.Set("s3.length", strconv.FormatInt(o.size, 10))
		f.Set("s3.storeClass", o.class)
		f.Set("s3.isLatest", strconv.FormatBool(o.latest))
		setGiven(f, "s3.owner", o.owner)
		setGiven(f, "s3.version", o.version)
		setAll(f, tagPrefix, o.tags)
		setAll(f, "s3.user.metadata.", o.metadata)
		if err := s.Transfer(f, l.success); err != nil {
			return err
		}
	}
	return nil
}

func setAll(f component.FlowFile, prefix string, values map[string]string) {
	for name, value := range values {
		f.Set(prefix+name, value)
	}
}

var listSchema = sync.OnceValue(func() *record.Schema {
	text := record.KindString.Type()
	return record.NewSchema(
		record.Field{Name: "key", Type: text},
		record.Field{Name: "bucket", Type: text},
		record.Field{Name: "owner", Type: text, Nullable: true},
		record.Field{Name: "etag", Type: text},
		record.Field{Name: "lastModified", Type: record.KindTimestamp.Type()},
		record.Field{Name: "size", Type: record.KindLong.Type()},
		record.Field{Name: "storageClass", Type: text},
		record.Field{Name: "latest", Type: record.KindBoolean.Type()},
		record.Field{Name: "versionId", Type: text, Nullable: true},
		record.Field{Name: "tags", Type: record.MapOf(text), Nullable: true},
		record.Field{Name: "userMetadata", Type: record.MapOf(text), Nullable: true},
	)
})

func (o *listed) values() []record.Value {
	optional := func(text *string) record.Value {
		if text == nil {
			return record.Null()
		}
		return record.String(*text)
	}
	mapOf := func(values map[string]string) record.Value {
		if values == nil {
			return record.Null()
		}
		entries := make([]record.Entry, 0, len(values))
		for _, name := range slices.Sorted(maps.Keys(values)) {
			entries = append(entries, record.Entry{Key: name, Value: record.String(values[name])})
		}
		return record.Map(entries)
	}
	return []record.Value{
		record.String(o.key), record.String(o.bucket), optional(o.owner), record.String(o.etag), record.Timestamp(o.modified),
		record.Long(o.size), record.String(o.class), record.Bool(o.latest), optional(o.version), mapOf(o.tags), mapOf(o.metadata),
	}
}

func (l *lister) verifyListing(ctx context.Context, _ expression.Attributes) (string, error) {
	_, next, err := l.begin()
	if err != nil {
		return "", err
	}
	objects, last, err := next(ctx)
	if last {
		return fmt.Sprintf("Objects that match the filters: %d.", len(objects)), err
	}
	return fmt.Sprintf("Objects on the first of several pages that match the filters: %d.", len(objects)), err
}
