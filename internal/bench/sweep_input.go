package main

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

// sweepInputs write about so many bytes of each kind of content. A message is one, of that size.
var sweepInputs = map[string]func(w *bufio.Writer, s shape, bytes int) error{
	"text": ofRows(logContent, 115), "csv": ofRows(csvContent, 120), "json": ofRows(jsonContent, 230), "xml": ofRows(xmlContent, 320),
	"syslog":     oneMessage("<34>Oct 11 22:14:15 web1 shop[812]: %s"),
	"syslog5424": oneMessage(`<165>1 2027-01-02T03:04:05.006Z web1 shop 812 ID47 [order@32473 id="7" user="ann"] %s`),
	"binary": func(w *bufio.Writer, s shape, bytes int) error {
		_, err := io.CopyN(w, rand.NewChaCha8([32]byte{byte(s.seed)}), int64(bytes))
		return err
	},
	"hl7": func(w *bufio.Writer, s shape, bytes int) error {
		fmt.Fprint(w, `MSH|^~\&|LAB|NORTH|WARD|SOUTH|20270102030405||ORU^R01|42|P|2.5`+"\rPID|1||1234^^^NORTH||Doe^Ann||19800102|F\rOBR|1|7|8|GLU^Glucose\r")
		// Each segment becomes attributes, so a large message has long values, not more segments.
		for i := range 10 {
			fmt.Fprintf(w, "OBX|%d|TX|GLU^Glucose||%s|mg/dL|70-105|H|||F\r", i+1, word(s.random(), bytes/20, bytes/20))
		}
		return nil
	},
	"email": func(w *bufio.Writer, s shape, bytes int) error {
		fmt.Fprint(w, strings.ReplaceAll("From: ann@example.com\nTo: bob@example.com\nSubject: Orders\nDate: Sat, 2 Jan 2027 03:04:05 +0000\n"+
			"Message-ID: <1@example.com>\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nAttached.\n--b\n"+
			"Content-Type: application/octet-stream\nContent-Disposition: attachment; filename=orders.bin\nContent-Transfer-Encoding: base64\n\n", "\n", "\r\n"))
		const perLine = 57
		for r := s.random(); bytes > 0; bytes -= perLine * 4 / 3 {
			fmt.Fprint(w, base64.StdEncoding.EncodeToString([]byte(word(r, perLine, perLine))), "\r\n")
		}
		_, err := fmt.Fprint(w, "--b--\r\n")
		return err
	},
}

// ofRows has fixed names for its columns, since the cases refer to them.
func ofRows(c content, bytesPerRow int) func(*bufio.Writer, shape, int) error {
	return func(w *bufio.Writer, s shape, bytes int) error {
		columns := s.Columns()
		for i, name := range strings.Fields("id user email city kind count amount rate active time serial note") {
			columns[i].Name = name
		}
		return c.write(w, columns, sampleRows(s, bytes/bytesPerRow))
	}
}

func oneMessage(layout string) func(*bufio.Writer, shape, int) error {
	return func(w *bufio.Writer, s shape, bytes int) error {
		_, err := fmt.Fprintf(w, layout, word(s.random(), bytes, bytes))
		return err
	}
}
