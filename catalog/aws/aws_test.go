package aws

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/webclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
)

const credentialsProperty = "AWS Credentials Provider Service"

var (
	testTypes = slices.Concat(All, jsonrecord.All)
	testKeys  = []string{"Access Key ID", "runnel-test-key", "Secret Access Key", "runnel-test-4711"}
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", testTypes...) }

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func at(t *testing.T, processor *component.Type, endpoint string, properties ...string) *componenttest.Run {
	return componenttest.New(t, processor, append(properties, "Endpoint Override URL", endpoint)...).
		Service(credentialsProperty, AWSCredentialsProviderControllerService, testKeys...)
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>No.</Message></Error>", code)
}

func TestARequestIsRepeatedOnlyForAPassingReason(t *testing.T) {
	var mu sync.Mutex
	tries := map[string]int{}
	run := at(t, PutS3Object, serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		switch tries[string(body)]++; {
		case string(body) == "large":
			refuse(w, 400, "EntityTooLarge")
		case string(body) == "busy" && tries["busy"] == 1:
			refuse(w, 503, "SlowDown")
		}
	}), "Bucket", "b")
	run.Enqueue("large")
	run.Enqueue("busy")
	run.Drain()
	run.Next("failure").Content("large").Attr("s3.errorCode", "EntityTooLarge").Attr("s3.errorMessage", "No.").Attr("s3.statusCode", "400")
	run.Next("success").Content("busy")
	if tries["large"] != 1 || tries["busy"] != 2 {
		t.Errorf("the tries were %v", tries)
	}
}

func TestATerminatedFailureDropsOnlyWhatIsRejected(t *testing.T) {
	const text = `
flow:
  services:
    keys: {type: AWSCredentialsProviderControllerService, properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}}
  processors:
    Put:
      type: PutS3Object
      properties: {Bucket: b, AWS Credentials Provider Service: keys, Endpoint Override URL: $TEST_URL}
      penalty: 1 ms
      terminate: [success, failure]
allow: [Put]
in: {content: one, to: Put}
tests:
  - {name: locked out, responses: {status: 403, content: <Error><Code>InvalidAccessKeyId</Code></Error>}, queued: 1}
  - {name: rejected, responses: {status: 400, content: <Error><Code>KeyTooLongError</Code></Error>}, failed: 1}
`
	file := filepath.Join(t.TempDir(), "a.test.yaml")
	must(t, os.WriteFile(file, []byte(text), 0o600))
	cases, problems := flowtest.Load(file)
	if problems != nil {
		t.Fatal(problems)
	}
	for _, c := range cases {
		if result := c.Run(t.Context(), plan.NewCatalog(All...), flowtest.Runnel()); result.Failures != nil {
			t.Errorf("%s: %v\n%s", c.Name, result.Failures, result.Log)
		}
	}
}

func TestAServerThatIsDownOrSilentSendsToFailure(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for endpoint, reason := range map[string]string{down.URL: "connection refused", silent: "timeout"} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			run := at(t, DeleteS3Object, endpoint, "Bucket", "b", "Communications Timeout", "100 ms")
			run.Enqueue("one")
			run.Drain()
			run.Next("failure").Content("one").Reason(reason).NoAttr("s3.statusCode")
		})
	}
}

func TestADownloadGoesOnUnlessTheObjectChanges(t *testing.T) {
	content := bytes.Repeat([]byte("0123456"), 400_000)
	run := at(t, FetchS3Object, serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		if r.Header.Get("Range") == "" {
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			_, _ = w.Write(content[:2<<20])
			return
		}
		if r.URL.Path == "/b/changing" {
			w.Header().Set("ETag", `"2"`)
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}), "Bucket", "b")
	run.Enqueue("old", "filename", "steady")
	run.Enqueue("old", "filename", "changing")
	run.Drain()
	if got := run.Next("success").Bytes; !bytes.Equal(got, content) {
		t.Errorf("got %d bytes, or other ones", len(got))
	}
	run.Next("failure").Content("old").Reason("could not go on")
}

func TestFetchReadsWhatTheServerSays(t *testing.T) {
	run := at(t, FetchS3Object, serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Amz-Checksum-Crc32", base64.StdEncoding.EncodeToString([]byte{0x7a, 0x6c, 0x86, 0xf1}))
		w.Header().Set("X-Amz-Expiration", `expiry-date="Fri, 01 Jan 2038 00:00:00 GMT", rule-id="old%20logs"`)
		w.Header().Set("X-Amz-Server-Side-Encryption", "aws:kms")
		w.Header().Set("Content-Encoding", "gzip") // which must not be undone
		fmt.Fprint(w, strings.TrimPrefix(r.URL.Path, "/b/"))
	}), "Bucket", "b")
	run.Enqueue("", "filename", "one")
	run.Enqueue("", "filename", "two")
	run.Drain()
	run.Next("success").Content("one").Attr("hash.algorithm", "CRC32").Attr("s3.expirationTime", "2145916800000").
		Attr("s3.expirationTimeRuleId", "old logs").Attr("s3.encryptionStrategy", "SSE_KMS")
	run.Next("failure").Content("").Reason("checksum")
}

func TestNameOf(t *testing.T) {
	for disposition, want := range map[string]string{
		"a+b%2Fc.txt": "a b/c.txt", "inline": "key", `attachment; filename="x"`: "key", `Inline; filename=x`: "key", "..%2Fx": "key", "100%": "key", "": "key",
	} {
		if got := nameOf("key", disposition); got != want {
			t.Errorf("%q names %q, want %q", disposition, got, want)
		}
	}
}

func TestAHeaderCannotBeSmuggledInMetadata(t *testing.T) {
	run := at(t, PutS3Object, serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was made") }), "Bucket", "b", "note", "${note}")
	run.Enqueue("one", "note", "a\r\nx-amz-acl: public-read")
	run.Drain()
	run.Next("failure").Reason("line break")
}

func TestAListingThatNeverAdvancesFails(t *testing.T) {
	run := at(t, ListS3, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<ListBucketResult><IsTruncated>true</IsTruncated><EncodingType>url</EncodingType>
			<Contents><Key>a+%01</Key><LastModified>2020-01-01T00:00:00Z</LastModified></Contents></ListBucketResult>`)
	}), "Bucket", "b")
	run.Drain()
	run.Next("success").Attr("filename", "a \x01")
	run.None("success")
	if logs := strings.Join(run.Logs(), "\n"); !strings.Contains(logs, "not where it starts") {
		t.Errorf("the log has:\n%s", logs)
	}
}

func TestOldPropertiesAreUnderstood(t *testing.T) {
	old := []string{
		"Bucket", "b", "Storage Class", "ReducedRedundancy", "Owner", "${s3.owner}", "Signer Override", "Default Signature", "server-side-encryption", "None",
		"Secret Key", "left over", "Proxy Host", "", "canned-acl", "LogDeliveryWrite", "Region", "attribute-defined-region", "Write Permission User List", "x",
	}
	endpoint := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		headers := fmt.Sprint(r.Header)
		if r.Method == http.MethodPut && (!strings.Contains(headers, "REDUCED_REDUNDANCY") || !strings.Contains(headers, "/mars-1/s3/") || strings.Contains(headers, "Meta-")) {
			t.Errorf("the headers are %s", headers)
		}
	})
	run := at(t, PutS3Object, endpoint, old...)
	run.Enqueue("one", "s3.region", "mars-1")
	run.Drain()
	run.Next("success")
	at(t, PutS3Object, endpoint, "server-side-encryption", "AES256").Invalid("unsupported")
	at(t, PutS3Object, endpoint, "Proxy Host", "127.0.0.1").Invalid("unsupported")
	at(t, FetchS3Object, endpoint, "Proxy Host", "127.0.0.1").Invalid("Proxy Host")
}

func TestEachSourceOfCredentials(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(dir+"/keys", []byte("accessKey = from-file\nsecretKey = secret\n"), 0o600))
	must(t, os.WriteFile(dir+"/profiles", []byte("[work]\naws_access_key_id = from-profile\naws_secret_access_key = secret\n"), 0o600))
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_SHARED_CREDENTIALS_FILE": dir + "/profiles", "AWS_CONFIG_FILE": dir + "/none", "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "from-environment", "AWS_SECRET_ACCESS_KEY": "secret",
	} {
		t.Setenv(name, value)
	}
	var exchanges atomic.Int32
	sts := serve(t, func(w http.ResponseWriter, r *http.Request) {
		exchanges.Add(1)
		if r.FormValue("ExternalId") != "x" || r.FormValue("DurationSeconds") != "900" || !strings.Contains(r.Header.Get("Authorization"), "runnel-test-key") {
			t.Errorf("STS was asked %v", r.Form)
		}
		grant(w, "AssumeRole", "from-role")
	})
	role := append([]string{
		"Assume Role ARN", "arn:aws:iam::1:role/r", "Assume Role Session Name", "s", "Assume Role STS Endpoint Override", sts,
		"Assume Role External ID", "x", "Session Time", "900",
	}, testKeys...)
	for want, properties := range map[string][]string{
		"from-file": {"Credentials File", dir + "/keys"}, "from-profile": {"Profile Name", "work"}, "from-environment": nil, "from-role": role,
		"": {"Use Anonymous Credentials", "true"},
	} {
		run := componenttest.New(t, DeleteS3Object, "Bucket", "b", "Endpoint Override URL", signedBy(t, want)).
			Service(credentialsProperty, AWSCredentialsProviderControllerService, properties...)
		run.Enqueue("one")
		run.Enqueue("two")
		run.Drain()
		if got := len(run.All("success")); got != 2 {
			t.Errorf("with %q, %d succeeded: %q", want, got, run.Logs())
		}
	}
	if exchanges.Load() != 1 {
		t.Errorf("STS was asked %d times", exchanges.Load())
	}
}

func grant(w http.ResponseWriter, action, key string) {
	fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
		<SessionToken>token</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, action, key)
}

// signedBy is a server that takes the requests of one access key.
func signedBy(t *testing.T, key string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, signer, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
		if signer, _, _ = strings.Cut(signer, "/"); signer != key {
			refuse(w, 403, "InvalidAccessKeyId")
		}
	})
}

func TestAWebIdentityIsExchangedForARole(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "who-i-am", "expires_in": 600}`)
		} else if r.FormValue("WebIdentityToken") == "who-i-am" {
			grant(w, "AssumeRoleWithWebIdentity", "from-the-web")
		}
	})
	run := componenttest.New(t, DeleteS3Object, "Bucket", "b", "Endpoint Override URL", signedBy(t, "from-the-web")).
		Service(credentialsProperty, webclient.OAuth2Provider, "Authorization Server URL", url+"/token", "Grant Type", "client_credentials", "Client ID", "a", "Client Secret", "its-secret").
		Service(credentialsProperty, AWSCredentialsProviderControllerService, "Use Anonymous Credentials", "true", "OAuth2 Access Token Provider", "service0",
			"Assume Role ARN", "arn:aws:iam::1:role/r", "Assume Role Session Name", "s", "Assume Role STS Endpoint Override", url)
	run.Enqueue("one")
	run.Drain()
	run.Next("success")
}

// SeaweedFS does not say when an upload began.
func TestOnlyOldUploadsAreAborted(t *testing.T) {
	asked := make(chan string, 10)
	run := at(t, PutS3Object, serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodDelete:
			asked <- r.URL.Query().Get("uploadId")
		case http.MethodGet:
			asked <- "list"
			fmt.Fprintf(w, `<ListMultipartUploadsResult><Upload><Key>a</Key><UploadId>old</UploadId><Initiated>2020-01-01T00:00:00Z</Initiated></Upload>
				<Upload><Key>b</Key><UploadId>young</UploadId><Initiated>%s</Initiated></Upload></ListMultipartUploadsResult>`, time.Now().UTC().Format(time.RFC3339))
		}
	}), "Bucket", "b")
	run.Enqueue("one")
	run.Enqueue("two")
	if run.Drain(); len(asked) != 2 || <-asked != "list" || <-asked != "old" {
		t.Error("want one listing, and the old upload aborted")
	}
}
