package httpserver

import (
	"bufio"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

// The attributes of a part of a form.
const (
	AttrPartName     = "http.multipart.name"
	AttrPartFilename = "http.multipart.filename"
	AttrPartType     = "http.multipart.content.type"
	attrPartHeader   = "http.headers.multipart."
	attrPartSize     = "http.multipart.size"
	attrPartNumber   = "http.multipart.fragments.sequence.number"
	attrPartCount    = "http.multipart.fragments.total.number"
)

// DescribeParts documents the attributes that [ReadForm] writes.
func DescribeParts(s *component.Spec) {
	s.Writes(AttrPartName, "For a part of a form: the name of its field.")
	s.Writes(AttrPartFilename, "For a part of a form: the file name that the sender gave, if any.")
	s.Writes(AttrPartType, "For a part of a form: its media type, if given.")
	s.Writes(attrPartSize, "For a part of a form: its size in bytes.")
	s.Writes(attrPartNumber, "For a part of a form: its place, from 1.")
	s.Writes(attrPartCount, "For a part of a form: how many parts there are.")
	s.Writes(attrPartHeader+"*", "For a part of a form: each of its headers, with its name spelled like `Content-Type`.")
}

// IsForm reports whether a Content-Type is multipart/form-data.
func IsForm(contentType string) bool { return MediaType(contentType) == "multipart/form-data" }

// FormLimits bound a form: its bytes, how many of them are read ahead, and its parts.
type FormLimits struct {
	Size, Buffer int64
	Parts        int
}

// ReadForm makes a FlowFile of each part of a request's body. The caller transfers them.
func ReadForm(s component.Session, r *http.Request, body io.Reader, limits FormLimits) (parts []component.FlowFile, err error) {
	const what = "the form is malformed"
	_, parameters, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if err != nil {
		return nil, Malformed(what, err)
	}
	ahead := min(limits.Buffer, limits.Size)
	if r.ContentLength >= 0 {
		ahead = min(ahead, r.ContentLength)
	}
	// The parser takes an end amid a part's headers for the end of the form, so it
	// must meet none. The line break completes a closing boundary that has none.
	body = io.MultiReader(body, strings.NewReader("\r\n"), unclosedForm{})
	form := multipart.NewReader(bufio.NewReaderSize(body, int(ahead)), parameters["boundary"])
	for {
		part, err := form.NextRawPart()
		if err == io.EOF { // a wrapped EOF means that the form is cut short
			break
		}
		if err != nil {
			return nil, Malformed(what, err)
		}
		if len(parts) == limits.Parts {
			return nil, Refusef(http.StatusRequestEntityTooLarge, "the form has more than %d parts", limits.Parts)
		}
		f := s.Create()
		if _, err := f.Write().ReadFrom(&Checked{Source: part, What: what, Limit: limits.Size}); err != nil {
			return nil, err
		}
		describePart(f, part)
		parts = append(parts, f)
	}
	if len(parts) == 0 {
		return nil, Refusef(http.StatusBadRequest, "the form has no parts")
	}
	for i, f := range parts {
		f.Set(attrPartNumber, strconv.Itoa(i+1))
		f.Set(attrPartCount, strconv.Itoa(len(parts)))
	}
	return parts, nil
}

type unclosedForm struct{}

func (unclosedForm) Read([]byte) (int, error) {
	return 0, Refusef(http.StatusBadRequest, "the form ends before its closing boundary")
}

func describePart(f component.FlowFile, part *multipart.Part) {
	for name, values := range part.Header {
		f.Set(attrPartHeader+name, spelling.Text(values[0]))
	}
	f.Set(attrPartSize, strconv.FormatInt(f.Size(), 10))
	if contentType := part.Header.Get("Content-Type"); contentType != "" {
		f.Set(AttrPartType, contentType)
	}
	// Part.FileName would drop the directory, and not tell an empty name from none.
	_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	if name, ok := disposition["name"]; ok {
		f.Set(AttrPartName, spelling.Text(name))
	}
	if name, ok := disposition["filename"]; ok {
		f.Set(AttrPartFilename, spelling.Text(name))
	}
}
