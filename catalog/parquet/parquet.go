// Package parquet holds the services that read and write Apache Parquet.
//
// As in NiFi, Avro's types lie between Parquet's and a record's: a file is laid out as
// Java's parquet-avro lays it out, and carries its Avro schema.
package parquet

import "runnel.example/runnel/component"

const (
	bundle   = "nifi-parquet-nar"
	mimeType = "application/parquet"

	// The keys under which a file may have its Avro schema.
	avroSchemaKey    = "parquet.avro.schema"
	oldAvroSchemaKey = "avro.schema"

	listElementRecords    = "Avro Add List Element Records"
	oldListElementRecords = "avro-add-list-element-records"
)

// All lists the package's components.
var All = []*component.Type{Reader, RecordSetWriter}
