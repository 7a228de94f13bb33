processor: ModifyCompression
anchors:
  - &gzipped {base64: H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA==, attributes: {filename: a.txt.GZ, mime.type: application/gzip}}

tests:
  - name: decompresses by type
    properties: {Input Compression Strategy: use mime.type attribute}
    in: *gzipped
    out: {success: {content: hello, attributes: {filename: a.txt, mime.type: null}}}

  - name: changes the format
    properties: {Input Compression Strategy: gzip, Output Compression Strategy: snappy-framed}
    varies: [content]
    in: *gzipped
    out: {success: {attributes: {filename: a.txt.sz, mime.type: application/x-snappy-framed}}}

  - name: keeps the filename
    properties: {Output Compression Strategy: zstd, Output Compression Level: 5, Output Filename Strategy: ORIGINAL}
    varies: [content]
    in: {content: hello, attributes: {filename: a.txt}}
    out: {success: {attributes: {filename: a.txt, mime.type: application/zstd}}}

  - name: names deflate
    differs: NiFi calls it application/gzip.
    properties: {Output Compression Strategy: deflate}
    varies: [content]
    in: {content: hello, attributes: {filename: a}}
    out: {success: {attributes: {filename: a.zlib, mime.type: application/deflate}}}

  - name: only removes the type when nothing is to be done
    in: {content: hello, attributes: {mime.type: text/plain}}
    out: {success: {content: hello, attributes: {mime.type: null}}}

  - name: fails on another type, on none and on damage
    properties: {Input Compression Strategy: use mime.type attribute, Output Compression Strategy: gzip}
    in: [{content: a, attributes: {mime.type: text/plain}}, b, {content: c, attributes: {mime.type: application/gzip}}]
    out: {failure: [a, b, c]}

  - name: passes another type if asked
    properties: {Input Compression Strategy: use mime.type attribute, Output Compression Strategy: gzip, Unknown MIME Type Routing: success}
    in: &plain {content: a, attributes: {mime.type: text/plain}}
    out: {success: *plain}
