package geo

import (
	"context"
	"fmt"
	"log/slog"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// GeoEnrichIPRecord adds the place of an address to each record.
var GeoEnrichIPRecord = component.Transform(processorPackage+"GeoEnrichIPRecord",
	"Looks up the IP address of each record in a MaxMind City database, and puts its place in the fields that you choose.", declareEnrichRecord).In(enrichBundle)

const enrichRecordDetails = "A record counts as enriched if at least one field was set. Values are text, unless the field has a type that holds them exactly. " +
	"A field that the records lack is added, and a writer that inherits its schema writes it.\n\n" +
	"There is no failure relationship: a FlowFile that cannot be read or written stays in its queue, with a penalty and a bulletin.\n\n" + databaseDetails

// facts are what a record can be given, in the order of placeValues.
var facts = [...]struct{ property, former, what string }{
	{"City Record Path", "city", "the city"},
	{"Latitude Record Path", "latitude", "the latitude"},
	{"Longitude Record Path", "longitude", "the longitude"},
	{"Country Record Path", "country", "the country"},
	{"Country ISO Code Record Path", "country-iso", "the country's ISO code"},
	{"Country Postal Code Record Path", "country-postal", "the postal code"},
}

func placeValues(e *entry) []record.Value {
	return []record.Value{
		text(e.City.Names.English), text(degrees(e.Location.Latitude).String()), text(degrees(e.Location.Longitude).String()),
		text(e.Country.Names.English), text(e.Country.ISOCode), text(e.Postal.Code),
	}
}

type recordEnricher struct {
	spec     *component.Spec
	file     *reload.File[database[[]record.Value]]
	reader   *component.Property[record.ReaderFactory]
	writer   *component.Property[record.WriterFactory]
	separate *component.Property[bool]
	address  *component.Expression[*recordpath.Path]
	targets  [len(facts)]*component.Expression[*recordpath.Path]
	level    *component.Expression[slog.Level]

	found, notFound, original *component.Relationship
}

func declareEnrichRecord(s *component.Spec) component.TransformFunc {
	const former = "geo-enrich-ip-"
	g := &recordEnricher{
		spec:   s,
		file:   follow(s, declareFile(s, "Geo Database File"), needsCities, placeValues),
		reader: recordio.DeclareReader(s, "Record Reader").Formerly(former + "record-reader"),
		writer: recordio.DeclareWriter(s, "Record Writer").Formerly(former + "record-writer"),
		separate: component.Prop(s, "Separate Enriched From Not Enriched", component.Bool, "Divides the records between found and not found, and passes the input on to original.").
			Default("false").Formerly(former + "split-found-not-found"),
		address: component.Expr(s, "IP Address Record Path", recordpath.Kind, "The field that holds the address.").Formerly(former + "ip-record-path"),
	}
	for i, fact := range facts {
		g.targets[i] = component.Expr(s, fact.property, recordpath.Kind, "The field that gets "+fact.what+".").Optional().Formerly(former + fact.former + "-record-path")
	}
	g.level = declareLogLevel(s)
	g.found = s.Relationship("found", "All the records if any was enriched. When they are separated: the enriched ones, even if there are none.")
	g.notFound = s.Relationship("not found", "All the records if none was enriched. When they are separated: those that were not.")
	g.original = s.Relationship("original", "The input, when the records are separated.")
	s.Tags("geo", "enrich", "ip", "maxmind", "record")
	s.Details(enrichRecordDetails)
	return g.transform
}

func (g *recordEnricher) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	p, err := g.newPlacing(ctx, f)
	if err != nil {
		return nil, err
	}
	parts, input := []recordio.Part{{EvenEmpty: true}, {}}, component.Drop
	var partOf func(int) int
	if g.separate.Get() {
		partOf, input = func(i int) int { return p.parts[i] }, g.original
	}
	rewrite := recordio.Rewrite{Reader: g.reader.Get(), Writer: g.writer.Get(), Edit: p.edit}
	if _, err := rewrite.Divide(ctx, f, parts, partOf); err != nil {
		return nil, err
	}
	if p.unknown > 0 {
		g.spec.Log().Log(ctx, p.level, "some addresses are not in the database", "records", p.unknown, "uuid", f.UUID())
	}
	routes := [...]*component.Relationship{g.found, g.notFound}
	if !g.separate.Get() && !p.any {
		routes[0] = g.notFound
	}
	for i, part := range parts {
		if err == nil && part.FlowFile != nil {
			err = f.Session().Transfer(part.FlowFile, routes[i])
		}
	}
	return input, err
}

// placing is the work on one FlowFile, all with one version of the database.
type placing struct {
	ctx      context.Context
	spec     *component.Spec
	database *database[[]record.Value]
	address  *recordpath.Path
	targets  [len(facts)]*recordpath.Path
	level    slog.Level
	paths    recordpath.Evaluator
	arena    record.Arena

	// parts has 0 for each enriched record of the batch, and 1 for the others.
	parts   []int
	any     bool
	unknown int64
}

func (g *recordEnricher) newPlacing(ctx context.Context, f component.FlowFile) (p *placing, err error) {
	p = &placing{ctx: ctx, spec: g.spec, database: g.file.Get()}
	p.paths.Arena = &p.arena
	for i, target := range g.targets {
		if p.targets[i], err = target.Eval(f); err != nil {
			return nil, err
		}
	}
	if p.address, err = g.address.Eval(f); err == nil {
		p.level, err = g.level.Eval(f)
	}
	return p, err
}

func (p *placing) edit(batch []record.Record, before int64, write func([]record.Record) error) error {
	if before == 0 {
		p.unknown = 0
	}
	p.arena.Reset()
	p.parts = p.parts[:0]
	for i := range batch {
		enriched, err := p.enrich(&batch[i])
		if err != nil {
			return fmt.Errorf("record %d: %w", before+int64(i)+1, err)
		}
		if p.parts = append(p.parts, 1); enriched {
			p.parts[i], p.any = 0, true
		}
	}
	return write(batch)
}

func (p *placing) enrich(r *record.Record) (enriched bool, err error) {
	given, err := p.paths.Value(p.address, r)
	if err != nil || given.IsNull() {
		return false, err
	}
	address, err := resolve(p.ctx, p.spec, given.String())
	if err != nil {
		return false, err
	}
	values, err := p.database.find(address)
	if values == nil {
		p.unknown++
		return false, err
	}
	for i, target := range p.targets {
		if target == nil || values[i].IsNull() {
			continue
		}
		p.paths.Reset()
		fields, err := p.paths.Select(target, r)
		if err == nil && len(fields) > 0 {
			err = p.paths.Set(fields[0], values[i], nil)
			enriched = enriched || !fields[0].Value.IsNull() // a field of a null record stays unset
		}
		if err != nil {
			return false, fmt.Errorf("%s: %w", facts[i].property, err)
		}
	}
	return enriched, nil
}
