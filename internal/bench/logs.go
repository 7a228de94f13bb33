package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/gzip"
)

func logsLines(s shape, amount func(nominal float64, side string) float64) []line {
	logs := func(name, reading string, grok bool) line {
		return line{
			row: "logs", name: "logs, " + name, unit: "lines/s",
			sides: []string{sideRunnel, sideNiFi, sideNiFiSync, sideBento}, nifi: "run=0,tasks=2", bento: "batch=1024",
			method: "GetFile > CompressContent (gunzip) > QueryRecord (keeps WARN and ERROR, a fifth of the lines) > CompressContent (gzip, level 1) > PutFile. " +
				reading + " The output is JSON lines of five fields, and every one is checked.",
			input:   func(dir, side string) (*input, error) { return logsInput(dir, s, amount(4e6, side), grok) },
			measure: measureFiles(flow{Template: "logs", Grok: grok}, true),
			targets: []target{faster(sideNiFi, 5), faster(sideBento, 4)},
		}
	}
	return []line{
		logs("JSON lines", "JsonTreeReader is given the schema.", false),
		logs("Grok", "GrokReader reads lines of time, level, thread, class and message. Bento has the same expression.", true),
	}
}

// LogFields are the names of a log's class, level, message, thread and time. They are in
// alphabetical order, which is how Bento writes an object's members.
func (s shape) LogFields() (names []string) {
	r := s.random()
	for i := range 5 {
		names = append(names, fmt.Sprintf("%c%s%d", 'a'+i, word(r, 3, 8), i))
	}
	return names
}

// LogLevel is the name of the field that the flow filters by.
func (s shape) LogLevel() string { return s.LogFields()[1] }

// LogExpression is the Grok expression of a line.
func (s shape) LogExpression() string {
	f := s.LogFields()
	return fmt.Sprintf(`^%%{TIMESTAMP_ISO8601:%s} %%{LOGLEVEL:%s} \[%%{DATA:%s}\] %%{NOTSPACE:%s} %%{GREEDYDATA:%s}`, f[4], f[1], f[3], f[0], f[2])
}

// logsInput writes gzipped logs. Their words come from a small vocabulary, so that they compress as real logs do.
func logsInput(dir string, s shape, about float64, grok bool) (*input, error) {
	const files = 16
	lines := multiple(about, files*binSize)
	in := &input{dir: dir, units: float64(lines), fold: (*digest).addGzippedObjects, files: files}
	in.about = fmt.Sprintf("%s lines in %d files", number(in.units), files)
	r, length, clock := s.random(), s.vary(90), time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
	phrases, classes := make([]string, 200), make([]string, 60)
	for i := range phrases {
		phrases[i] = word(r, 3, 9) + " " + word(r, 2, 4) + " " + word(r, 3, 9)
		classes[i%len(classes)] = "com.example." + word(r, 4, 9) + "." + word(r, 6, 16)
	}
	var columns []column
	for _, name := range s.LogFields() {
		columns = append(columns, column{name, "string"})
	}
	levels := [...]string{"INFO", "INFO", "INFO", "INFO", "INFO", "INFO", "DEBUG", "DEBUG", "WARN", "ERROR"}
	for file := range files {
		// Errors stay in the buffered writer, which reports them.
		err := writeFile(dir, file, func(w *bufio.Writer) {
			packed := gzip.NewWriter(w)
			var object []byte
			for range lines / files {
				clock = clock.Add(time.Duration(r.IntN(20)) * time.Millisecond)
				message := fmt.Sprintf("request %d", r.IntN(1e6))
				for least := length/2 + r.IntN(length); len(message) < least; {
					message += " " + phrases[r.IntN(len(phrases))]
				}
				class, level, thread, stamp := classes[r.IntN(len(classes))], levels[r.IntN(len(levels))], fmt.Sprint("worker-", r.IntN(32)), clock.Format("2006-01-02 15:04:05,000")
				object = appendObject(object[:0], columns, []string{class, level, message, thread, stamp})
				if level == "WARN" || level == "ERROR" {
					in.want.addLine(object)
				}
				if grok {
					fmt.Fprintf(packed, "%s %s [%s] %s %s\n", stamp, level, thread, class, message)
				} else {
					fmt.Fprintf(packed, "%s\n", object)
				}
			}
			_ = packed.Close()
		})
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

// addGzippedObjects is addObjects for a file of one or more gzip members.
func (d *digest) addGzippedObjects(r io.Reader) error {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	return errors.Join(d.addObjects(plain), plain.Close())
}
