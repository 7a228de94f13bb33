package mail

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/archive"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

const sender = "From: a@example.com\n"

func order(t testing.TB) string {
	data, err := os.ReadFile("testdata/order.eml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func running(t testing.TB, processor *component.Type, contents ...string) *componenttest.Run {
	run := componenttest.New(t, processor)
	for _, content := range contents {
		run.Enqueue(content, "filename", "a.eml")
	}
	run.Drain()
	return run
}

func TestMessagesAsPeopleSaveThem(t *testing.T) {
	clean := order(t)
	for _, saved := range []string{
		"\ufeff" + clean, "\r\n" + clean, strings.TrimSpace(clean), strings.ReplaceAll(clean, "\r", ""),
		strings.Replace(clean, "\r\n--outer\r\nContent-Type: text", "\n--outer \nContent-Type: text", 1),
		"From jane@example.com Fri Mar  1 09:30:00 2024\n" + clean, "X-Long: " + strings.Repeat("x", 100_000) + "\r\n" + clean,
	} {
		running(t, ExtractHeaders, saved).Next("success").Attr("email.attachment_count", "3").Attr("email.headers.from.0", `"Doe, Jane" <jane@example.com>`)
		running(t, ExtractAttachments, saved).All("attachments")[2].Content("a,b\n1,2\n")
	}
}

func TestEveryTruncatedBodyFailsWhole(t *testing.T) {
	whole := strings.TrimSpace(order(t))
	var cuts []string
	for n := strings.Index(whole, "A preamble"); n < len(whole); n++ {
		cuts = append(cuts, whole[:n])
	}
	run := running(t, ExtractAttachments, cuts...)
	for _, cut := range cuts {
		run.Next("failure").Content(cut)
	}
	run.None("attachments", "original")
}

func TestBoundariesAtEveryPlaceInTheBuffer(t *testing.T) {
	const start, lookalikes = sender + "Content-Type: multipart/mixed; boundary=b\n\n--b\r\n\r\n", "\r\n--bx\n--b--x\n --b\n"
	var bodies, messages []string
	for n := 32<<10 - 320; n < 32<<10; n++ {
		bodies = append(bodies, strings.Repeat("x", n)+lookalikes)
		messages = append(messages, start+bodies[len(bodies)-1]+"\r\n--b\r\n--b--\r\nAn epilogue.")
	}
	run := running(t, ExtractAttachments, messages...)
	for _, body := range bodies {
		run.Next("attachments").Content(body)
		run.Next("attachments").Content("")
	}
}

func TestFilenames(t *testing.T) {
	for parameters, want := range map[string]string{
		`filename=my file.txt; size=1`: "my file.txt", `x="a;filename=b"; FILENAME="a \"b\".txt"`: `a "b".txt`,
		`filename="=?windows-1251?B?8ffl8g==?=.pdf"`: "счет.pdf", `filename*0*=iso-8859-1'de'%FC; filename*1="ber"`: "über",
		`filename="C:\Users\ann\a.txt"`: "a.txt", `filename=".."`: "a.eml", `filename*=''..%2F..%2Fa`: "a",
	} {
		running(t, ExtractAttachments, sender+"Content-Disposition: attachment;\n "+parameters+"\n\nx").Next("attachments").Attr("filename", want)
	}
}

func TestBase64OfAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var want, text, got bytes.Buffer
		for piece := range 2 {
			data := make([]byte, random.IntN(40_000))
			for i := range data {
				data[i] = byte(random.Uint32())
			}
			want.Write(data)
			encoded := []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding}[piece].EncodeToString(data)
			for width := 1 + random.IntN(100); encoded != ""; encoded = encoded[min(width, len(encoded)):] {
				text.WriteString(encoded[:min(width, len(encoded))] + []string{"\n", "\r\n", " \r\n"}[width%3])
			}
		}
		if err := decodeBody(&got, part{encoding: "BASE64", body: &text}); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("got %d bytes of %d, %v", got.Len(), want.Len(), err)
		}
	}
}

func TestEncodingsAndReasons(t *testing.T) {
	encoded := func(encoding, body string) string {
		return sender + "Content-Disposition: attachment\nContent-Transfer-Encoding: " + encoding + "\n\n" + body
	}
	running(t, ExtractAttachments, encoded("x-uuencode", "begin 644 a\n#0V%T\n`\nend\n")).Next("attachments").Content("Cat")
	nested := sender
	for i := range maxDepth + 1 {
		nested += fmt.Sprintf("Content-Type: multipart/mixed; boundary=%d_\n\n--%[1]d_\n", i)
	}
	for content, reason := range map[string]string{
		encoded("base64", "YW*j"): "base64 is damaged", encoded("rot13", ""): "is unknown", encoded("uuencode", "begin 644 a\n#0V%T"): "end line",
		sender + "Content-Type: multipart/mixed\n\n": "no boundary", nested + strings.Repeat("x", 1<<20): "nested more than", strings.Repeat("x", maxHeaderBytes+1): "headers are longer",
	} {
		running(t, ExtractAttachments, content).Next("failure").Reason(reason)
	}
}

func TestZoneNames(t *testing.T) {
	for _, text := range []string{"Fri, 01 Mar 2024 09:30:00 -0800", "1 Mar 24 09:30 PST", "Fri, 1 Mar 2024 17:30:00 GMT", "Fri, 1 Mar 2024 09:30:00 -0800 (PST)"} {
		if got, ok := parseDate(text); !ok || got.UTC().Format("2006-01-02 15:04") != "2024-03-01 17:30" {
			t.Errorf("%q is %v", text, got)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(order(f))
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = addresses(content, false)
		_ = withMessage(strings.NewReader(content), func(m *message) error {
			_, err := m.attachments(t.Context(), func(p part) error {
				if name := p.filename(); strings.ContainsAny(name, `/\`) || archive.Climbs(name) || archive.Rooted(name) {
					t.Errorf("an attachment is named %q", name)
				}
				return decodeBody(io.Discard, p)
			})
			return err
		})
	})
}
