package aws

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

const (
	maxParts    = 10_000
	partsAtOnce = 4
)

// multipart sends large content in parts.
//
// The ID of an unfinished upload is in a note, a file named for the FlowFile and all that is said of
// its object. State would not do, since it is undone when the upload fails. A part that the server
// has is kept only if its ETag is the MD5 of that part of the content, so a stale note can do no harm.
type multipart struct {
	client           *client
	threshold, size  *component.Property[int64]
	interval, maxAge *component.Property[time.Duration]
	notes            *component.Property[string]

	mu sync.Mutex
	// aged is when each bucket's old uploads were last looked for.
	aged map[string]time.Time
}

func declareMultipart(c *client) *multipart {
	s, m := c.spec, &multipart{client: c, aged: map[string]time.Time{}}
	m.threshold = component.Prop(s, "Multipart Threshold", sizeBetween("50 MB", "5 GB"), "Larger content is sent in parts. From 50 MB to 5 GB.").Default("5 GB")
	m.size = component.Prop(s, "Multipart Part Size", sizeBetween("50 MB", "5 GB"), "The size of a part. From 50 MB to 5 GB.").Default("5 GB")
	m.interval = component.Prop(s, "Multipart Upload AgeOff Interval", component.Duration, "How often to look for unfinished uploads in a bucket.").Default("60 min")
	m.maxAge = component.Prop(s, "Multipart Upload Max Age Threshold", component.Duration, "Unfinished uploads older than this are aborted.").Default("7 days")
	m.notes = component.Prop(s, "Temporary Directory Multipart State", component.String, "Where the IDs of unfinished uploads are noted, so that they can go on.").
		Default("${java.io.tmpdir}").Environment().Formerly("s3-temporary-directory-multipart")
	return m
}

func (m *multipart) notePrefix() string {
	return filepath.Join(cmp.Or(m.notes.Get(), os.TempDir()), fmt.Sprintf("runnel-s3-%.8x-", sha256.Sum256([]byte(m.client.spec.ID()))))
}

func (m *multipart) put(ctx context.Context, u *upload, uuid string, content *io.SectionReader) (id string, result stored, err error) {
	said, _ := json.Marshal([]any{uuid, u.region, u.String(), u}) // it is plain data
	note := fmt.Sprintf("%s%.16x", m.notePrefix(), sha256.Sum256(said))
	id, have, err := m.resume(ctx, u.object, note)
	if err == nil && id == "" {
		if id, err = m.client.createUpload(ctx, u); err == nil {
			m.writeNote(note, id)
		}
	}
	if err != nil {
		return "", stored{}, err
	}
	result, err = m.client.sendParts(ctx, u.object, id, content.Size(), m.size.Get(), func(ctx context.Context, number int32, offset, length int64) (*string, error) {
		part := io.NewSectionReader(content, offset, length)
		sum, err := digest(part)
		if etag := have[number]; err != nil || bare(etag) == hex.EncodeToString(sum) {
			return etag, err
		}
		out, err := m.client.api().UploadPart(ctx, &s3.UploadPartInput{
			Bucket: &u.bucket, Key: &u.key, UploadId: &id, PartNumber: &number,
			Body: part, ContentLength: &length, ContentMD5: new(base64.StdEncoding.EncodeToString(sum)),
		}, u.in, withoutCRC)
		if err != nil {
			return nil, err
		}
		return out.ETag, nil
	})
	if err = judge(err); transfer.IsPassing(err) || err != nil && ctx.Err() != nil {
		return "", stored{}, err
	} else if err != nil {
		m.client.abort(ctx, u.object, id)
	}
	_ = os.Remove(note) // or else the age-off does
	return id, result, err
}

// writeNote writes into no file that is there already, since others may share the directory.
func (m *multipart) writeNote(note, id string) {
	_ = os.Remove(note) // there is rarely one
	file, err := os.OpenFile(note, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = file.WriteString(id)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.client.spec.Log().Warn("an upload will start again if it is cut short", "error", err)
	}
}

// resume returns the upload in a note, if the server still has it, and the ETags of its parts.
func (m *multipart) resume(ctx context.Context, o object, note string) (id string, have map[int32]*string, err error) {
	text, _ := os.ReadFile(note) // without it, the upload starts again
	if id = string(text); id == "" {
		return "", nil, nil
	}
	have = map[int32]*string{}
	for pages := s3.NewListPartsPaginator(m.client.api(), &s3.ListPartsInput{Bucket: &o.bucket, Key: &o.key, UploadId: &id}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx, o.in)
		if err = judge(err); transfer.IsPassing(err) {
			return "", nil, err
		} else if err != nil {
			return "", nil, nil //nolint:nilerr // the upload is gone, or may not be looked at
		}
		for _, part := range page.Parts {
			have[aws.ToInt32(part.PartNumber)] = part.ETag
		}
	}
	return id, have, nil
}

func (c *client) createUpload(ctx context.Context, u *upload) (id string, err error) {
	out, err := c.api().CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{
		Bucket: &u.bucket, Key: &u.key, StorageClass: u.Class,
		ContentType: u.ContentType, ContentDisposition: u.Disposition, CacheControl: u.CacheControl, Tagging: u.Tagging, Metadata: u.Metadata,
		ContentEncoding: u.Encoding, ContentLanguage: u.Language,
		ACL: u.Canned, GrantFullControl: u.FullControl, GrantRead: u.Read, GrantReadACP: u.ReadACL, GrantWriteACP: u.WriteACL,
	}, u.in)
	if err != nil {
		return "", err
	}
	if id = aws.ToString(out.UploadId); id == "" {
		return "", errors.New("the server gave the upload no ID")
	}
	return id, nil
}

type partSender func(ctx context.Context, number int32, offset, length int64) (etag *string, err error)

// sendParts fills an upload and completes it.
func (c *client) sendParts(ctx context.Context, o object, id string, size, partSize int64, send partSender) (stored, error) {
	partSize = max(partSize, (size+maxParts-1)/maxParts)
	parts := make([]types.CompletedPart, (size+partSize-1)/partSize)
	sending, whileWell := errgroup.WithContext(ctx)
	sending.SetLimit(partsAtOnce)
	for i := range parts {
		sending.Go(func() (err error) {
			// Parts under way are left to arrive, since another attempt can use them.
			if whileWell.Err() != nil {
				return context.Cause(whileWell)
			}
			offset := int64(i) * partSize
			parts[i].PartNumber = new(int32(i + 1))
			parts[i].ETag, err = send(ctx, int32(i+1), offset, min(partSize, size-offset))
			return err
		})
	}
	if err := sending.Wait(); err != nil {
		return stored{}, err
	}
	out, err := c.api().CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
		Bucket: &o.bucket, Key: &o.key, UploadId: &id, MultipartUpload: &types.CompletedMultipartUpload{Parts: parts},
	}, o.in)
	if err != nil {
		return stored{}, err
	}
	return stored{out.ETag, out.VersionId, out.Expiration, out.ServerSideEncryption}, nil
}

func (c *client) abort(ctx context.Context, o object, id string) {
	_, err := c.api().AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: &o.bucket, Key: &o.key, UploadId: &id}, o.in)
	if err != nil && errorCode(err) != "NoSuchUpload" {
		c.spec.Log().Warn("an unfinished upload could not be aborted", "object", o.String(), "error", err)
	}
}

func (m *multipart) isDue(bucket string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if last, ok := m.aged[bucket]; ok && time.Since(last) < m.interval.Get() {
		return false
	}
	m.aged[bucket] = time.Now()
	return true
}

// ageOff aborts a bucket's old uploads, and removes old notes, if it is time to.
func (m *multipart) ageOff(ctx context.Context, o object) {
	if !m.isDue(o.bucket) {
		return
	}
	notes, _ := filepath.Glob(m.notePrefix() + "*") // a directory with a pattern in its name keeps its notes
	for _, note := range notes {
		if about, err := os.Lstat(note); err == nil && time.Since(about.ModTime()) > m.maxAge.Get() {
			_ = os.Remove(note) // it is tried again next time
		}
	}
	pages := s3.NewListMultipartUploadsPaginator(m.client.api(), &s3.ListMultipartUploadsInput{Bucket: &o.bucket},
		func(options *s3.ListMultipartUploadsPaginatorOptions) { options.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx, o.in)
		if err != nil {
			m.client.spec.Log().Warn("unfinished uploads could not be looked for, which takes the permission s3:ListBucketMultipartUploads", "bucket", o.bucket, "error", err)
			return
		}
		for _, old := range page.Uploads {
			if old.Initiated != nil && time.Since(*old.Initiated) > m.maxAge.Get() {
				m.client.abort(ctx, object{o.region, o.bucket, aws.ToString(old.Key)}, aws.ToString(old.UploadId))
			}
		}
	}
}
