package service

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// NiFi's names for the services of records.
const (
	RecordReaderAPI   = "org.apache.nifi.serialization.RecordReaderFactory"
	RecordWriterAPI   = "org.apache.nifi.serialization.RecordSetWriterFactory"
	SchemaRegistryAPI = "org.apache.nifi.schemaregistry.services.SchemaRegistry"
	SchemaCacheAPI    = "org.apache.nifi.serialization.RecordSchemaCacheService"
)

// The kinds of the properties that refer to them.
var (
	RecordReader   = component.ServiceOf[record.ReaderFactory](RecordReaderAPI)
	RecordWriter   = component.ServiceOf[record.WriterFactory](RecordWriterAPI)
	SchemaRegistry = component.ServiceOf[record.SchemaRegistry](SchemaRegistryAPI)
	SchemaCache    = component.ServiceOf[record.SchemaCache](SchemaCacheAPI)
)
