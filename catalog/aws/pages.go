package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// pager reads one listing, with whichever of the three calls is chosen. It asks for keys
// URL-encoded, since XML cannot carry every character that they may have.
type pager struct {
	*lister
	// at has the prefix for its key.
	at   object
	from position
}

type position struct{ marker, version string }

type page struct {
	objects []*listed
	more    bool
	next    position
	// encoding is that of the keys, which not every server applies.
	encoding types.EncodingType
	bad      error
}

func (p *pager) next(ctx context.Context) (objects []*listed, last bool, err error) {
	read := p.readV1
	if p.ofVersions.Get() {
		read = p.readVersions
	} else if p.listType.Get() == "2" {
		read = p.readV2
	}
	got := new(page)
	if err = cmp.Or(read(ctx, got), got.bad); err == nil && got.more && (got.next == p.from || got.next.marker == "") {
		err = errors.New("the server says that there is another page, and not where it starts")
	}
	if err != nil {
		return nil, false, fmt.Errorf("listing %s: %w", p.at, err)
	}
	p.from = got.next
	return slices.DeleteFunc(got.objects, func(o *listed) bool { return !p.admits(o) }), !got.more, nil
}

func (g *page) decode(key *string) string {
	if g.encoding != types.EncodingTypeUrl {
		return aws.ToString(key)
	}
	text, err := url.QueryUnescape(aws.ToString(key))
	g.bad = cmp.Or(g.bad, err)
	return text
}

func (g *page) add(in object, o types.Object) *listed {
	in.key = g.decode(o.Key)
	found := &listed{object: in, etag: bare(o.ETag), class: string(o.StorageClass), modified: aws.ToTime(o.LastModified), size: aws.ToInt64(o.Size), latest: true}
	if o.Owner != nil {
		found.owner = o.Owner.ID
	}
	g.objects = append(g.objects, found)
	return found
}

func nonEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (p *pager) readV1(ctx context.Context, got *page) error {
	out, err := p.api().ListObjects(ctx, &s3.ListObjectsInput{
		Bucket: &p.at.bucket, Prefix: nonEmpty(p.at.key), Delimiter: nonEmpty(p.delimiter.Get()), RequestPayer: p.payer.Get(),
		EncodingType: types.EncodingTypeUrl, Marker: nonEmpty(p.from.marker),
	}, p.at.in)
	if err != nil {
		return err
	}
	got.encoding, got.more = out.EncodingType, aws.ToBool(out.IsTruncated)
	for _, o := range out.Contents {
		got.next.marker = got.add(p.at, o).key
	}
	// Only with a delimiter may a page end in something other than an object.
	if len(out.CommonPrefixes) > 0 || len(out.Contents) == 0 {
		got.next.marker = cmp.Or(got.decode(out.NextMarker), got.next.marker)
	}
	return nil
}

func (p *pager) readV2(ctx context.Context, got *page) error {
	out, err := p.api().ListObjectsV2(ctx, &s3.ListObjectsV2Input{
		Bucket: &p.at.bucket, Prefix: nonEmpty(p.at.key), Delimiter: nonEmpty(p.delimiter.Get()), RequestPayer: p.payer.Get(),
		EncodingType: types.EncodingTypeUrl, ContinuationToken: nonEmpty(p.from.marker),
	}, p.at.in)
	if err != nil {
		return err
	}
	got.encoding, got.more, got.next.marker = out.EncodingType, aws.ToBool(out.IsTruncated), aws.ToString(out.NextContinuationToken)
	for _, o := range out.Contents {
		got.add(p.at, o)
	}
	return nil
}

func (p *pager) readVersions(ctx context.Context, got *page) error {
	out, err := p.api().ListObjectVersions(ctx, &s3.ListObjectVersionsInput{
		Bucket: &p.at.bucket, Prefix: nonEmpty(p.at.key), Delimiter: nonEmpty(p.delimiter.Get()), RequestPayer: p.payer.Get(),
		EncodingType: types.EncodingTypeUrl, KeyMarker: nonEmpty(p.from.marker), VersionIdMarker: nonEmpty(p.from.version),
	}, p.at.in)
	if err != nil {
		return err
	}
	got.encoding, got.more = out.EncodingType, aws.ToBool(out.IsTruncated)
	got.next = position{got.decode(out.NextKeyMarker), aws.ToString(out.NextVersionIdMarker)}
	for _, v := range out.Versions {
		o := got.add(p.at, types.Object{Key: v.Key, ETag: v.ETag, StorageClass: types.ObjectStorageClass(v.StorageClass), LastModified: v.LastModified, Size: v.Size, Owner: v.Owner})
		if o.latest = aws.ToBool(v.IsLatest); aws.ToString(v.VersionId) != "null" {
			o.version = v.VersionId
		}
	}
	return nil
}
