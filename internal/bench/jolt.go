package main

import (
	"bufio"
	"fmt"
	"strings"
)

func joltLine(s shape, amount func(nominal float64, side string) float64) line {
	return line{
		row: "jolt", name: "jolt", unit: "documents/s", sides: []string{sideRunnel, sideNiFi, sideNiFiSync}, nifi: "tasks=4",
		method: "GetFile > SplitText (1 line) > JoltTransformJSON (a shift and a modify, on each document of about 2 KB) > MergeContent (bins of 1,000) > " +
			"UpdateAttribute (names each bin) > PutFile. Every output line is checked.",
		input:   func(dir, side string) (*input, error) { return ordersInput(dir, s, amount(2e5, side)) },
		measure: measureFiles(flow{Template: "jolt"}, true),
		targets: []target{faster(sideNiFi, 3)},
	}
}

// ordersInput writes an order on each line, and a bin's worth in each file.
func ordersInput(dir string, s shape, about float64) (*input, error) {
	orders := multiple(about, binSize)
	in := &input{dir: dir, units: float64(orders), fold: (*digest).addLines, files: orders / binSize}
	in.about = fmt.Sprintf("%s documents in files of %s", number(in.units), number(binSize))
	r, f, note := s.random(), s.Field, s.vary(100)
	for file := range in.files {
		err := writeFile(dir, file, func(w *bufio.Writer) {
			for i := range binSize {
				var items, lines, counts []string
				total := 0
				for range 10 + r.IntN(5) {
					sku, title, count := word(r, 8, 12), word(r, note/2, note*3/2), 1+r.IntN(20)
					price := fmt.Sprintf("%d.%d%d", 1+r.IntN(500), r.IntN(10), 1+r.IntN(9))
					items = append(items, fmt.Sprintf(`{"sku":%q,"title":%q,"count":%d,"price":%s,"gift":false}`, sku, title, count, price))
					lines = append(lines, fmt.Sprintf(`{"code":%q,"text":%q,"cost":{"each":%s}}`, strings.ToUpper(sku), title, price))
					counts, total = append(counts, fmt.Sprint(count)), total+count
				}
				id, first, last := file*binSize+i, word(r, 4, 12), word(r, 4, 12)
				fmt.Fprintf(w, `{%q:%d,%q:{"first":%q,"last":%q},"items":[%s]}`+"\n", f.ID, id, f.Account, first, last, strings.Join(items, ","))
				in.want.addLine(fmt.Appendf(nil, `{"order":{"id":%d},"buyer":{"first":%q,"last":%q,"name":"%s %s"},"lines":[%s],"counts":[%s],"total":%d}`+"\n",
					id, first, last, first, last, strings.Join(lines, ","), strings.Join(counts, ","), total))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}
