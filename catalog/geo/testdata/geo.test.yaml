# Only addresses go in these tests: a host name would be asked of a real resolver.
files:
  city.mmdb: {file: city.mmdb}
services:
  reader: {type: JsonTreeReader}
  writer: {type: JsonRecordSetWriter, properties: {Suppress Null Values: always-suppress, Serialized JSON Input Handling: DISABLED}}
anchors:
  - &records
    MaxMind Database File: $TEST_DIR/city.mmdb
    Record Reader: reader
    Record Writer: writer
    IP Address Record Path: /ip
    City Record Path: /city

tests:
  - name: adds the place to attributes
    processor: GeoEnrichIP
    properties: {MaxMind Database File: $TEST_DIR/city.mmdb, IP Address Attribute: ip}
    varies: [ip.geo.lookup.micros]
    in: [{attributes: {ip: 192.0.2.9}}, {attributes: {ip: "2001:db8::1"}}, {attributes: {ip: 198.51.100.1}}]
    out:
      found:
        - attributes:
            ip.geo.city: Bern
            ip.geo.latitude: "46.948"
            ip.geo.longitude: "7.0"
            ip.accuracy: "20"
            ip.geo.subdivision.0: Canton of Bern
            ip.geo.subdivision.isocode.0: BE
            ip.geo.country: Switzerland
            ip.geo.country.isocode: CH
            ip.geo.postalcode: "03001"
            ip.geo.lookup.micros: {matches: '\d+'}
        - attributes: {ip.geo.country: France, ip.geo.city: null, ip.geo.latitude: null}
      not found: {attributes: {ip: 198.51.100.1}}

  - name: fills the fields of records
    processor: GeoEnrichIPRecord
    properties:
      <<: *records
      Latitude Record Path: /at/lat
      Longitude Record Path: /at/lon
      Country Record Path: /country
      Country ISO Code Record Path: /iso
      Country Postal Code Record Path: /zip
    in:
      - '[{"ip":"192.0.2.9","city":"","country":"","iso":"","zip":"","at":{"lat":0.5,"lon":""}},{"ip":"198.51.100.1"}]'
      - '{"ip":"198.51.100.1"}'
    out:
      found:
        content: '[{"ip":"192.0.2.9","city":"Bern","country":"Switzerland","iso":"CH","zip":"03001","at":{"lat":46.948,"lon":"7.0"}},{"ip":"198.51.100.1"}]'
        attributes: {record.count: "2"}
      not found: '[{"ip":"198.51.100.1"}]'

  - name: separates what was enriched
    processor: GeoEnrichIPRecord
    properties: {<<: *records, Separate Enriched From Not Enriched: "true"}
    in: ['[{"ip":"2001:db8::1","city":"?"},{"ip":"192.0.2.9"}]', '{"city":"?"}']
    out:
      found: ['[{"ip":"192.0.2.9","city":"Bern"}]', "[]"]
      not found: ['[{"ip":"2001:db8::1","city":"?"}]', '[{"city":"?"}]']
      original: {count: 2}

  - name: adds a field that the records lack
    differs: NiFi leaves it out of an inherited schema.
    processor: GeoEnrichIPRecord
    properties: *records
    services: {writer: {type: CSVRecordSetWriter}}
    in: '{"ip":"192.0.2.9"}'
    out: {found: "ip,city\n192.0.2.9,Bern\n"}

  - name: serves LookupRecord
    processor: LookupRecord
    properties: {Record Reader: reader, Record Writer: writer, Lookup Service: places, ip: /ip, Result RecordPath: /at, Routing Strategy: route-to-matched-unmatched}
    services:
      places: {type: IPLookupService, properties: {MaxMind Database File: $TEST_DIR/city.mmdb}}
    in: ['{"ip":"2001:db8::1"}', '{"ip":"198.51.100.1"}']
    out:
      matched: '[{"ip":"2001:db8::1","at":{"geo":{"subdivisions":[],"country":{"name":"France","isoCode":"FR"}}}}]'
      unmatched: '[{"ip":"198.51.100.1"}]'

  - name: gives LookupRecord the time zone and the continent too
    differs: NiFi looks them up, and leaves them out of the schema.
    processor: LookupRecord
    properties: {Record Reader: reader, Record Writer: writer, Lookup Service: places, ip: /ip, Result RecordPath: /at}
    services:
      places: {type: IPLookupService, properties: {MaxMind Database File: $TEST_DIR/city.mmdb}}
    in: '{"ip":"192.0.2.9"}'
    out:
      success: '[{"ip":"192.0.2.9","at":{"geo":{"city":"Bern","accuracy":20,"latitude":46.948,"longitude":7.0,"subdivisions":[{"name":"Canton of Bern","isoCode":"BE"}],"country":{"name":"Switzerland","isoCode":"CH"},"postalCode":"03001","timeZone":"Europe/Zurich","continent":"Europe"}}}]'
