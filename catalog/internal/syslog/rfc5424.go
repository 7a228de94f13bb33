package syslog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxParams bounds the elements and the parameters of one message, each.
const maxParams = 1000

// Message5424 is the parts of a message of RFC 5424.
type Message5424 struct {
	Message
	// Time is the Timestamp, if there is one.
	Time                       time.Time
	AppName, ProcID, MessageID string
	// HasBody tells a body of blanks, which is trimmed to nothing, from none.
	HasBody bool
	// Elements are the structured data. IDs and names may repeat.
	Elements []Element

	params []Param
}

// Element is one [id name="value" ...] of structured data.
type Element struct {
	ID     string
	Params []Param
}

// Param is a name and a value, whose escapes are resolved.
type Param struct{ Name, Value string }

// Parse reads a message into m, whose memory it uses again.
func (m *Message5424) Parse(text string) error {
	*m = Message5424{Elements: m.Elements[:0], params: m.params[:0]}
	rest, err := m.readPriority(text)
	if err != nil {
		return err
	}
	length := digits(rest)
	if length == 0 || length > 3 || rest[0] == '0' || !fits(rest[length:], " ") {
		return errors.New("no version follows the priority, as it must in RFC 5424")
	}
	m.Version, rest = rest[:length], rest[length+1:]
	names := [...]string{"timestamp", "host name", "application name", "process ID", "message ID"}
	for i, part := range [...]*string{&m.Timestamp, &m.Hostname, &m.AppName, &m.ProcID, &m.MessageID} {
		end := strings.IndexByte(rest, ' ')
		if end <= 0 {
			return fmt.Errorf("the header lacks the %s and one blank after it", names[i])
		}
		if *part, rest = rest[:end], rest[end+1:]; *part == "-" {
			*part = ""
		}
	}
	if m.Timestamp != "" {
		if m.Time, err = time.Parse(time.RFC3339Nano, m.Timestamp); err != nil || isoLength(m.Timestamp) != len(m.Timestamp) {
			return fmt.Errorf("%.40q is not a timestamp such as 2006-01-02T15:04:05Z", m.Timestamp)
		}
	}
	if rest, err = m.readElements(rest); err != nil {
		return err
	}
	rest = strings.TrimPrefix(rest, " ")
	m.HasBody = rest != ""
	m.Body = strings.TrimFunc(strings.TrimPrefix(rest, "\ufeff"), func(r rune) bool { return r <= ' ' })
	return nil
}

func (m *Message5424) readElements(text string) (rest string, err error) {
	if text == "-" || strings.HasPrefix(text, "- ") {
		return text[1:], nil
	}
	if !strings.HasPrefix(text, "[") {
		return "", fmt.Errorf("%.32q is where structured data or a - must be", text)
	}
	for strings.HasPrefix(text, "[") {
		id, first := name(text[1:]), len(m.params)
		for text = text[1+len(id):]; strings.HasPrefix(text, " ") && len(m.params) <= maxParams; {
			p := Param{Name: name(text[1:])}
			value, opened := strings.CutPrefix(text[1+len(p.Name):], `="`)
			closed := false
			if p.Value, text, closed = quoted(value); p.Name == "" || !opened || !closed {
				return "", fmt.Errorf(`a parameter of the element %.32q is not name="value"`, id)
			}
			m.params = append(m.params, p)
		}
		if len(m.params) > maxParams || len(m.Elements) == maxParams {
			return "", fmt.Errorf("the structured data has more than %d elements or parameters", maxParams)
		}
		if id == "" || !strings.HasPrefix(text, "]") {
			return "", fmt.Errorf("the element %.32q lacks an ID or its closing ]", id)
		}
		m.Elements, text = append(m.Elements, Element{id, slices.Clip(m.params[first:])}), text[1:]
	}
	return text, nil
}

func name(text string) string {
	for i := range len(text) {
		if c := text[i]; c <= ' ' || c == '=' || c == ']' || c == '"' {
			return text[:i]
		}
	}
	return text
}

// The RFC keeps a backslash that comes before anything else.
var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\]`, `]`)

// quoted reads up to the closing quote.
func quoted(text string) (value, rest string, closed bool) {
	escaped := false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i, escaped = i+1, true
		case '"':
			if value = text[:i]; escaped {
				value = unescaper.Replace(value)
			}
			return value, text[i+1:], true
		}
	}
	return "", "", false
}
