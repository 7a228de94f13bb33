package aws

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

const troubleDetails = `A request that fails for a passing reason is made three times. The FlowFile then goes to failure, penalized. If failure is
terminated and the fault is not the FlowFile's, as when the server is down, busy or refuses the credentials, it stays queued.`

// outcomes is the two relationships.
type outcomes struct{ success, failure *component.Relationship }

func declareOutcomes(s *component.Spec, success string) outcomes {
	s.Writes("s3.exception", "On failure: the class of error, by the name that NiFi gives it.")
	s.Writes("s3.statusCode", "On failure: the HTTP status, if the server answered.")
	s.Writes("s3.errorCode", "On failure: the server's code, such as `NoSuchKey`.")
	s.Writes("s3.errorMessage", "On failure: the server's words.")
	s.Writes("s3.additionalDetails", "On failure: the headers of the answer.")
	return outcomes{s.Relationship("success", success), s.Failure("failure", "FlowFiles whose request failed, penalized.")}
}

func (o outcomes) fail(f component.FlowFile, err error) error {
	return transfer.Fail(f, o.failure, err, describeError(err))
}

// deliver makes a sink that runs some requests at once.
func (o outcomes) deliver(s *component.Spec, atOnce int, plan func(component.FlowFile) (transfer.Job, error)) component.SinkFunc {
	return (&transfer.Courier{Spec: s, Width: atOnce, Plan: plan, Fail: o.fail}).Deliver
}

func errorCode(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

// answer is the response behind an error, or nil.
func answer(err error) *smithyhttp.Response {
	if failed, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && failed.Response != nil && failed.Response.Response != nil && failed.Response.StatusCode != 0 {
		return failed.Response
	}
	return nil
}

// judge says whose fault an error of the SDK is.
func judge(err error) error {
	if err == nil || transfer.IsPassing(err) {
		return err
	}
	switch errorCode(err) {
	case "InvalidAccessKeyId", "ExpiredToken", "InvalidToken", "TokenRefreshRequired", "RequestTimeTooSkewed":
		return transfer.Down(err)
	case "SignatureDoesNotMatch", "RequestTimeout", "SlowDown", "InternalError", "OperationAborted", "ConditionalRequestConflict", "BadDigest", "IncompleteBody":
		return transfer.Passing(err)
	}
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	switch response := answer(err); {
	case unsent, errors.Is(err, context.DeadlineExceeded):
		return transfer.Down(err)
	case response == nil, response.StatusCode == http.StatusNotImplemented:
		return err
	case response.StatusCode >= 500, response.StatusCode == http.StatusTooManyRequests, response.StatusCode < 300: // the last was cut short
		return transfer.Passing(err)
	}
	return err
}

func describeError(err error) map[string]string {
	response := answer(err)
	if response == nil {
		return map[string]string{"s3.exception": "software.amazon.awssdk.core.exception.SdkClientException"}
	}
	var headers []string
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		headers = append(headers, fmt.Sprintf("%s=[%s]", name, strings.Join(response.Header[name], ", ")))
	}
	attributes := map[string]string{"s3.statusCode": strconv.Itoa(response.StatusCode), "s3.additionalDetails": "{" + strings.Join(headers, ", ") + "}"}
	class := "S3"
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		attributes["s3.errorCode"], attributes["s3.errorMessage"] = refusal.ErrorCode(), refusal.ErrorMessage()
		if slices.Contains([]string{"NoSuchKey", "NoSuchBucket", "NoSuchUpload", "InvalidObjectState"}, refusal.ErrorCode()) {
			class = refusal.ErrorCode()
		}
	}
	attributes["s3.exception"] = "software.amazon.awssdk.services.s3.model." + class + "Exception"
	return attributes
}

// stored is what a server says of an object that it holds.
type stored struct {
	etag, version, expiration *string
	encryption                types.ServerSideEncryption
}

func declareStored(s *component.Spec) {
	s.Writes("s3.bucket", "The bucket.")
	s.Writes("s3.url", "The object's URL.")
	s.Writes("s3.etag", "The object's ETag.")
	s.Writes("s3.version", "The object's version, if it has one.")
	s.Writes("s3.expirationTime", "When a rule will remove the object, in milliseconds since 1970.")
	s.Writes("s3.expirationTimeRuleId", "That rule.")
	s.Writes("s3.sseAlgorithm", "How the server encrypts the object, if it does.")
	s.Writes("s3.encryptionStrategy", "`SSE_S3` or `SSE_KMS`, if the server encrypts the object.")
}

var expiration = regexp.MustCompile(`^expiry-date="(.*)", rule-id="(.*)"$`)

func (o stored) describe(f component.FlowFile, bucket, address string) {
	f.Set("s3.bucket", bucket)
	f.Set("s3.url", address)
	if o.etag != nil {
		f.Set("s3.etag", bare(o.etag))
	}
	setGiven(f, "s3.version", o.version)
	if parts := expiration.FindStringSubmatch(aws.ToString(o.expiration)); parts != nil {
		at, badTime := http.ParseTime(parts[1])
		if rule, badRule := url.QueryUnescape(parts[2]); badTime == nil && badRule == nil {
			f.Set("s3.expirationTime", strconv.FormatInt(at.UnixMilli(), 10))
			f.Set("s3.expirationTimeRuleId", rule)
		}
	}
	if strategy := map[types.ServerSideEncryption]string{"AES256": "SSE_S3", "aws:kms": "SSE_KMS"}[o.encryption]; strategy != "" {
		f.Set("s3.encryptionStrategy", strategy)
		f.Set("s3.sseAlgorithm", string(o.encryption))
	}
}

// bare is an ETag without its quotes.
func bare(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func setGiven(f component.FlowFile, name string, value *string) {
	if value != nil {
		f.Set(name, *value)
	}
}
