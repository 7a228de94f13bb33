processor: CompressContent
varies: [content]

tests:
  - name: names gzip
    properties: {Compression Format: gzip, Update Filename: true}
    in: &file {content: hello, attributes: {filename: a.txt}}
    out: {success: {attributes: {filename: a.txt.gz, mime.type: application/gzip}}}
  - name: names bzip2
    properties: {Compression Format: bzip2, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.bz2, mime.type: application/x-bzip2}}}
  - name: names xz-lzma2
    properties: {Compression Format: xz-lzma2, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.xz, mime.type: application/x-xz}}}
  - name: names lzma
    properties: {Compression Format: lzma, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.lzma, mime.type: application/x-lzma}}}
  - name: names snappy
    properties: {Compression Format: snappy, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.snappy, mime.type: application/x-snappy}}}
  - name: names snappy-hadoop
    properties: {Compression Format: snappy-hadoop, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.snappy, mime.type: application/x-snappy-hadoop}}}
  - name: names snappy framed
    properties: {Compression Format: snappy framed, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.sz, mime.type: application/x-snappy-framed}}}
  - name: names lz4-framed
    properties: {Compression Format: lz4-framed, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.lz4, mime.type: application/x-lz4-framed}}}
  - name: names zstd
    properties: {Compression Format: zstd, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.zst, mime.type: application/zstd}}}
  - name: names brotli
    properties: {Compression Format: brotli, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.br, mime.type: application/x-brotli}}}
  - name: names deflate
    differs: NiFi calls it application/gzip, and then cannot decompress it by its type
    properties: {Compression Format: deflate, Update Filename: true}
    in: *file
    out: {success: {attributes: {filename: a.txt.zlib, mime.type: application/deflate}}}
  - name: compresses by type
    in: {content: hello, attributes: {filename: a, mime.type: application/x-gzip}}
    out: {success: {matches: '\x1f.*', attributes: {filename: a, mime.type: application/gzip}}}
  - name: writes Hadoop's blocks
    properties: {Compression Format: snappy-hadoop}
    in: [hello, ""]
    out: {success: ["\0\0\0\x05\0\0\0\x07\x05\x10hello", ""]}
  - name: decompresses by type
    properties: {Mode: decompress, Update Filename: true}
    in:
      - {base64: "H4sIAAAAAAACA8vPS1UAAElhrCMEAAAAH4sIAAAAAAACAyspzwcAZorKEQMAAAA=", attributes: {filename: a.txt.GZ, mime.type: application/gzip}}
      - {base64: "eJyrAgAAewB7", attributes: {filename: a.txt, mime.type: application/x-deflate}}
      - {base64: "QlpoOTFBWSZTWRTQvbIAAAABABAAIAAhGEaC7kinChICmhe2QA==", attributes: {filename: a.bz2, mime.type: application/bzip2}}
      - {base64: "/Td6WFoAAATm1rRGAgAhAQwAAACPmEGcAQAAeAAAAABFru+D+O4WCgABGQGlLIHMH7bzfQEAAAAABFla", attributes: {mime.type: application/x-xz}}
      - {content: plain, attributes: {filename: a.gz, mime.type: text/plain}}
      - untyped
    out:
      success:
        - {content: one two, attributes: {filename: a.txt, mime.type: null}}
        - {content: z, attributes: {filename: a.txt}}
        - {content: b, attributes: {filename: a}}
        - x
        - {content: plain, attributes: {filename: a.gz, mime.type: text/plain}}
      failure: untyped
  - name: a type in another case, with a parameter
    differs: NiFi passes it on, still compressed
    properties: {Mode: decompress}
    in: {base64: "H4sIAAAAAAACA0sEAEO+t+gBAAAA", attributes: {mime.type: Application/GZIP; charset=binary}}
    out: {success: a}
  - name: bad gzip
    properties: {Mode: decompress, Compression Format: gzip}
    in: [plain, "", {base64: "H4sIAAAAAAACA8tIzcnJBwCGphA2BQ=="}, {base64: "H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAGFuZCBtb3JlIHRoYW4gYSBoZWFkZXI="}]
    out: {failure: {count: 4}}
  - name: data after a deflate stream
    differs: NiFi drops it
    properties: {Mode: decompress, Compression Format: deflate}
    in: {base64: "eJxLBAAAYgBieJxLAgAAYwBj"}
    out: {failure: {}}
  - name: Hadoop's format is only written
    properties: {Mode: decompress, Compression Format: snappy-hadoop}
    invalid: cannot be decompressed
