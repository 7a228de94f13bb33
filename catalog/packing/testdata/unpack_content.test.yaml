processor: UnpackContent
# NiFi gives every zip entry the permissions ---------.
varies: [file.permissions]

tests:
  - name: unpacks tar
    varies: []
    in: {file: archives/files.tar, attributes: {filename: files.tar, mime.type: application/x-tar}}
    out:
      success:
        - content: one
          attributes:
            filename: a.txt
            path: /
            mime.type: application/octet-stream
            file.size: "3"
            file.permissions: rw-r-----
            file.owner: ann
            file.group: staff
            file.lastModifiedTime: {matches: '2024-0[23]-\d\dT\d\d:\d\d:00[+-]\d{4}'}
            fragment.index: "1"
            fragment.count: "2"
            segment.original.filename: files
        - {content: "two ", repeat: 50, attributes: {filename: b.csv, path: docs/, fragment.index: "2"}}
      original: {file: archives/files.tar, attributes: {filename: files.tar, fragment.count: "2", segment.original.filename: null}}

  - name: unpacks zip
    in: {file: archives/files.zip, attributes: {filename: files.zip, mime.type: application/zip}}
    out:
      success:
        - {content: one, attributes: {filename: a.txt, path: /, file.encryptionMethod: NONE, file.lastModifiedTime: {matches: "2024-03-01T09:30:00.*"}}}
        - {content: "two ", repeat: 50, attributes: {filename: b.csv, path: docs, file.size: "200", fragment.count: "2"}}
      original: {}

  - name: counts only what passes the filter
    properties: {Packaging Format: tar, File Filter: '\.csv$'}
    in: {file: archives/files.tar, attributes: {filename: files.tar}}
    out:
      success: {attributes: {filename: b.csv, fragment.index: "1", fragment.count: "1"}}
      original: {}

  - name: fails if nothing passes the filter
    properties: {Packaging Format: zip, File Filter: nothing}
    in: {file: archives/files.zip}
    out: {failure: {file: archives/files.zip}}

  - name: decrypts ZipCrypto
    properties: {Packaging Format: zip, Password: secret}
    # With a password NiFi takes the time for another unit, and gives a date in 1970.
    varies: &encrypted [file.permissions, file.lastModifiedTime, file.creationTime, file.lastAccessTime]
    in: {file: archives/zipcrypto.zip, attributes: {filename: a.zip}}
    out:
      success: [{content: one, attributes: {file.encryptionMethod: ZIP_STANDARD}}, {content: "two ", repeat: 50}]
      original: {}

  - name: decrypts AES
    properties: {Packaging Format: zip, Password: secret}
    varies: *encrypted
    in: {file: archives/aes.zip, attributes: {filename: a.zip}}
    out:
      success: [{content: one, attributes: {file.encryptionMethod: AES}}, {content: "two ", repeat: 50}]
      original: {}

  - name: fails with a wrong password
    properties: {Packaging Format: zip, Password: guess}
    in: [{file: archives/aes.zip}, {file: archives/zipcrypto.zip}]
    out: {failure: [{file: archives/aes.zip}, {file: archives/zipcrypto.zip}]}

  - name: reads names in a character set
    properties: {Packaging Format: zip, Filename Character Set: Cp437}
    in: {base64: UEsDBBQAAAAAAMBLYViDFtyMAQAAAAEAAAAIAAAAY2Fmgi50eHR4UEsBAhQDFAAAAAAAwEthWIMW3IwBAAAAAQAAAAgAAAAAAAAAAAAAAIABAAAAAGNhZoIudHh0UEsFBgAAAAABAAEANgAAACcAAAAAAA==, attributes: {filename: a.zip}}
    out: {success: {attributes: {filename: café.txt}}, original: {}}

  - name: fails on a name that leads out
    differs: NiFi passes the name on, with a path of ../..
    properties: {Packaging Format: zip}
    in: {base64: UEsDBBQAAAAAAMBLYViDFtyMAQAAAAEAAAALAAAALi4vLi4vYS50eHR4UEsBAhQDFAAAAAAAwEthWIMW3IwBAAAAAQAAAAsAAAAAAAAAAAAAAIABAAAAAC4uLy4uL2EudHh0UEsFBgAAAAABAAEAOQAAACoAAAAAAA==}
    out: {failure: {}}

  - name: restores packaged FlowFiles
    in: {base64: TmlGaUZGMwADAAhmaWxlbmFtZQAFYS50eHQABmNvbG91cgADcmVkAAR1dWlkAAExAAAAAAAAAANvbmVOaUZpRkYzAAIACGZpbGVuYW1lAAZiLmpzb24ACW1pbWUudHlwZQAQYXBwbGljYXRpb24vanNvbgAAAAAAAAACe30=, attributes: {mime.type: application/flowfile-v3}}
    out:
      success:
        - {content: one, attributes: {filename: a.txt, colour: red, mime.type: application/octet-stream, fragment.index: null}}
        - {content: "{}", attributes: {filename: b.json, colour: null, mime.type: application/json}}
      original: {attributes: {fragment.count: "2"}}

  - name: restores version 2
    properties: {Packaging Format: flowfile-stream-v2}
    in: {base64: AAEACGZpbGVuYW1lAAVhLnR4dAAAAAAAAAADb25l}
    out: {success: {content: one, attributes: {filename: a.txt}}, original: {}}

  - name: fails whole on a package that is cut short
    properties: {Packaging Format: flowfile-stream-v3}
    in: {base64: TmlGaUZGMwADAAhmaWxlbmFtZQAFYS50eHQABmNvbG91cgADcmVkAAR1dWlkAAExAAAAAAAAAANvbmVOaUZpRkYzAAIACGZpbGVuYW1lAAZiLmpzb24ACW1pbWUudHlwZQAQYXBwbGljYXRpb24vanNvbgAAAAAAAAACew==}
    out: {failure: {}}

  - name: passes other types, and fails without one
    in: [{content: plain, attributes: {mime.type: text/plain}}, untyped]
    out: {success: plain, failure: untyped}

  - name: fails on what is no archive
    in:
      - {content: plain, attributes: {mime.type: application/zip}}
      - {content: "", attributes: {mime.type: application/x-tar}}
    out: {failure: [plain, ""]}
