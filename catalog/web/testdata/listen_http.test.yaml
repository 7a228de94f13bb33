processor: ListenHTTP
properties: {Listening Port: $TEST_PORT}

anchors:
  - &form "--b\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nhello\r\n--b\r\nContent-Disposition: form-data; name=\"upload\"; filename=\"a b.csv\"\r\nContent-Type: text/csv\r\nX-Extra: yes\r\n\r\n1,2\r\n3,4\r\n--b--\r\n"
  - &formType {Content-Type: multipart/form-data; boundary=b}
  - &unpacked
    - content: first
      attributes: {filename: one.txt, city: Zürich, restlistener.remote.user.dn: none}
    - content: ""
      attributes: {filename: fallback.txt, n: "2"}

tests:
  - name: takes posts of any content
    send:
      - {path: "/contentListener?x=1", headers: {filename: a.txt, Content-Type: text/plain}, content: "Zürich\r\n"}
      - {path: /contentListener}
      - {path: /contentListener, content: "0123456789", repeat: 300000}
    out:
      success:
        - content: "Zürich\r\n"
          attributes:
            filename: a.txt
            mime.type: null
            restlistener.remote.source.host: 127.0.0.1
            restlistener.request.uri: /contentListener
            restlistener.remote.user.dn: none
            restlistener.remote.issuer.dn: none
        - ""
        - {content: "0123456789", repeat: 300000}

  - name: uses its base path and return code
    properties: {Base Path: in/v1, Return Code: "204"}
    send:
      - {path: /in/v1, content: a, reply: {status: 204}}
      - {path: /in/v1/healthcheck, method: GET, reply: {content: OK}}
    out:
      success: a

  - name: takes any path when the base path is empty
    properties: {Base Path: ""}
    send:
      - {path: /, content: a}
      - {path: /x/y%20z, content: b}
      - {path: /healthcheck, method: GET, reply: {content: OK}}
    out:
      success: [a, {content: b, attributes: {restlistener.request.uri: /x/y%20z}}]

  - name: answers HEAD and refuses other methods
    send:
      - {path: /contentListener, method: HEAD, reply: {headers: {Accept-Encoding: gzip, x-nifi-transfer-protocol-version: "3"}}}
      - {path: /contentListener, method: GET, reply: {status: 405}}
      - {path: /contentListener, method: PUT, content: a, reply: {status: 405}}
      - {path: /contentListener, method: OPTIONS, reply: {status: 405}}
      - {path: /contentListener/healthcheck, reply: {status: 405}}
      - {path: /contentListener/holds/none, method: DELETE, reply: {status: 404}}
      - {path: /elsewhere, method: GET, reply: {status: 404}}

  - name: captures headers
    properties: {HTTP Headers for Attributes: "X-.*|Content-Type"}
    send:
      - {path: /contentListener, headers: {X-Order: "17", Other: no, Content-Type: text/csv}, content: a}
    out:
      success: {content: a, attributes: {X-Order: "17", Other: null, Content-Type: text/csv}}

  - name: refuses large headers
    properties: {Request Header Maximum Size: 1 KB}
    send:
      - {path: /contentListener, headers: {X-Long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}, reply: {status: 431}}

  - name: decompresses
    send:
      - {path: /contentListener, headers: {Content-Encoding: gzip}, base64: H4sIAAAAAAACAytITM5OTQEAELT2IQYAAAA=}
      - {path: /contentListener, headers: {flowfile-gzipped: "true"}, base64: H4sIAAAAAAACA8vPS1UAAElhrCMEAAAAH4sIAAAAAAACAyspzwcAZorKEQMAAAA=}
    out:
      success: [packed, one two]

  - name: refuses what is not gzip
    differs: NiFi answers 500 to a malformed request.
    send:
      - {path: /contentListener, headers: {Content-Encoding: gzip}, content: plain text here, reply: {status: 400}}

  - name: splits a form
    ordered: false
    send:
      - {path: /contentListener, headers: *formType, content: *form}
    out:
      success:
        - content: hello
          attributes:
            http.multipart.name: note
            http.multipart.filename: null
            http.multipart.size: "5"
            http.multipart.fragments.sequence.number: "1"
            http.multipart.fragments.total.number: "2"
        - content: "1,2\r\n3,4"
          attributes:
            http.multipart.filename: a b.csv
            http.multipart.content.type: text/csv
            http.headers.multipart.X-Extra: "yes"

  - name: unpacks version 3
    ordered: false
    send:
      - {path: /contentListener, headers: {Content-Type: application/flowfile-v3, filename: fallback.txt}, base64: TmlGaUZGMwADAAhmaWxlbmFtZQAHb25lLnR4dAAEY2l0eQAHWsO8cmljaAAbcmVzdGxpc3RlbmVyLnJlbW90ZS51c2VyLmRuAAlDTj1mb3JnZWQAAAAAAAAABWZpcnN0TmlGaUZGMwABAAFuAAEyAAAAAAAAAAA=}
    out:
      success: *unpacked

  - name: unpacks version 2
    ordered: false
    send:
      - {path: /contentListener, headers: {Content-Type: application/flowfile-v2, filename: fallback.txt}, base64: AAMACGZpbGVuYW1lAAdvbmUudHh0AARjaXR5AAdaw7xyaWNoABtyZXN0bGlzdGVuZXIucmVtb3RlLnVzZXIuZG4ACUNOPWZvcmdlZAAAAAAAAAAFZmlyc3QAAQABbgABMgAAAAAAAAAA}
    out:
      success: *unpacked

  - name: unpacks version 1, compressed
    send:
      - {path: /contentListener, headers: {Content-Type: application/flowfile-v1, Content-Encoding: gzip}, base64: H4sIAAAAAAACA+3TQU+DMBQHcM5+itqDN4FmCzEK7KDzZjTZPOxYoSgKLSmPCd/eSuLmdjEmusT4/10KfS+8tOFfVOa1KCvlSyJbPnSkWu+nhU40nY6rs7+GEzHZPI/7QkSR8FjoHUDXkrRuvPc/xbO+rtha2bY0OuHCDzlTOjN5qR8Tfr+8Pj3js/QoPr66vVyu7uassaZRlkrVssVqsZzfMP5E1JwHwbNcS7/ttJ+ZOsgpD7atvnvl7ivbnTRWmuzAXtSQ8PcfUMta8dRUuU89xcFY3WmSPO3ZiaybCzZs6p9mpB58X/GR/8xocpf6GzO+yr+r7udfuHbk/wDc4a3KkQMAAAAAAAAAAAAAAAAAAACAv+oNFZOLIQAoAAA=}
    out:
      success: {content: tarred, attributes: {filename: old.txt, a: x & y}}

  - name: keeps nothing of a package that is cut short
    differs: NiFi answers 500 to a malformed request.
    send:
      - {path: /contentListener, headers: {Content-Type: application/flowfile-v3}, base64: TmlGaUZGMwADAAhmaWxlbmFtZQAHb25lLnR4dAAEY2l0eQAHWsO8cmljaAAbcmVzdGxpc3RlbmVyLnJlbW90ZS51c2VyLmRuAAlDTj1mb3JnZWQAAAAAAAAABWZpcnN0TmlGaUZGMwABAAFuAAEyAAAAAAA=, reply: {status: 400}}

  - name: refuses a slash in the base path
    properties: {Base Path: /in}
    invalid: slash

  - name: refuses one port for both uses
    properties: {Listening Port for Health Check Requests: $TEST_PORT}
    invalid: must differ
