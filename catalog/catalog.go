// Package catalog lists every component that Runnel comes with. A build that
// needs fewer imports only their families.
package catalog

//go:generate go run ../internal/refdoc/cmd/refdoc ../docs/components

import (
	"slices"

	"runnel.example/runnel/catalog/age"
	"runnel.example/runnel/catalog/attributes"
	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/aws"
	"runnel.example/runnel/catalog/binary"
	"runnel.example/runnel/catalog/cache"
	"runnel.example/runnel/catalog/command"
	"runnel.example/runnel/catalog/control"
	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/dblookup"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/catalog/digest"
	"runnel.example/runnel/catalog/enrich"
	"runnel.example/runnel/catalog/excel"
	"runnel.example/runnel/catalog/files"
	"runnel.example/runnel/catalog/freeform"
	"runnel.example/runnel/catalog/generate"
	"runnel.example/runnel/catalog/geo"
	"runnel.example/runnel/catalog/handlehttp"
	"runnel.example/runnel/catalog/hl7"
	"runnel.example/runnel/catalog/identify"
	"runnel.example/runnel/catalog/jolt"
	"runnel.example/runnel/catalog/jsondoc"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/kafka"
	"runnel.example/runnel/catalog/kerberos"
	"runnel.example/runnel/catalog/logs"
	"runnel.example/runnel/catalog/lookup"
	"runnel.example/runnel/catalog/mail"
	"runnel.example/runnel/catalog/otlp"
	"runnel.example/runnel/catalog/packing"
	"runnel.example/runnel/catalog/parquet"
	"runnel.example/runnel/catalog/pgp"
	"runnel.example/runnel/catalog/protobuf"
	"runnel.example/runnel/catalog/query"
	"runnel.example/runnel/catalog/recordedit"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/catalog/recordswitch"
	"runnel.example/runnel/catalog/scan"
	"runnel.example/runnel/catalog/schemas"
	"runnel.example/runnel/catalog/sftp"
	"runnel.example/runnel/catalog/signals"
	"runnel.example/runnel/catalog/sinks"
	"runnel.example/runnel/catalog/socket"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/catalog/text"
	"runnel.example/runnel/catalog/web"
	"runnel.example/runnel/catalog/webclient"
	"runnel.example/runnel/catalog/websocket"
	"runnel.example/runnel/catalog/xml"
)

// All is every processor and controller service.
var All = slices.Concat(
	age.All,
	attributes.All,
	avro.All,
	aws.All,
	binary.All,
	cache.All,
	command.All,
	control.All,
	core.All,
	csv.All,
	dblookup.All,
	dbpool.All,
	dbwrite.All,
	digest.All,
	enrich.All,
	excel.All,
	files.All,
	freeform.All,
	generate.All,
	geo.All,
	handlehttp.All,
	hl7.All,
	identify.All,
	jolt.All,
	jsondoc.All,
	jsonrecord.All,
	kafka.All,
	kerberos.All,
	logs.All,
	lookup.All,
	mail.All,
	otlp.All,
	packing.All,
	parquet.All,
	pgp.All,
	protobuf.All,
	query.All,
	recordedit.All,
	records.All,
	recordswitch.All,
	scan.All,
	schemas.All,
	sftp.All,
	signals.All,
	sinks.All,
	socket.All,
	ssl.All,
	text.All,
	web.All,
	webclient.All,
	websocket.All,
	xml.All,
)
