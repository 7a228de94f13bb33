package xml

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/record"
)

// inferSchema reads the rest of the records.
func (o *outline) inferSchema(ctx context.Context, formats record.Formats) (*record.Schema, error) {
	var root infer.Node
	for {
		err := o.read()
		switch {
		case errors.Is(err, io.EOF):
			return root.Schema()
		case err != nil:
			return nil, err
		}
		if err = o.checkHasFields(); err == nil {
			err = o.noteRecord(&root, 0, formats)
		}
		if err != nil {
			return nil, o.blame(err)
		}
		if err := root.Err(); err != nil {
			return nil, err
		}
		if o.count%record.BatchSize == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
}

// checkHasFields refuses a record that is mere text, as the fields of one record are when they are taken for a list.
func (o *outline) checkHasFields() error {
	if n := &o.nodes[0]; o.wrapped && o.content == "" && n.text != "" && o.isLeaf(0) {
		return fmt.Errorf("<%.100s> has text and no fields: set Field Name for Content, or, %s", n.name, ifSingle)
	}
	return nil
}

func (o *outline) noteRecord(into *infer.Node, parent int32, formats record.Formats) error {
	into.AddRecord()
	for at, n := range o.members(parent) {
		place := into.Field(n.name)
		if n.next != 0 {
			place = place.Elem()
		}
		for ; at != 0; at = o.nodes[at].next {
			if o.isLeaf(at) {
				place.AddText(strings.TrimSpace(o.nodes[at].text), formats)
			} else if err := o.noteRecord(place, at, formats); err != nil {
				return record.InField(n.name, err)
			}
		}
	}
	text := strings.TrimSpace(o.nodes[parent].text)
	switch {
	case text == "":
	case o.content == "":
		return fmt.Errorf("the text %.40q of <%.100s> would be lost, since that is a record: set Field Name for Content", text, o.nodes[parent].name)
	default:
		into.Field(o.content).AddText(text, formats)
	}
	return nil
}
