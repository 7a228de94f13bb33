processor: InvokeHTTP
properties: {HTTP URL: $TEST_URL/orders}
varies: [invokehttp.request.duration, Date]

tests:
  - name: gets
    responses:
      - {headers: {Content-Type: "text/plain; charset=utf-8", X-Rate: "9"}, content: Zürich}
    in: {content: unsent, attributes: {filename: a.txt, keep: me}}
    requests:
      - {method: GET, path: /orders, content: "", headers: {Date: {matches: ".* GMT"}, Accept-Encoding: gzip, Content-Type: null}}
    out:
      Original:
        content: unsent
        attributes:
          invokehttp.status.code: "200"
          invokehttp.status.message: OK
          invokehttp.request.url: $TEST_URL/orders
          invokehttp.response.url: $TEST_URL/orders
          X-Rate: null
      Response:
        content: Zürich
        attributes: {filename: a.txt, keep: me, X-Rate: "9", mime.type: "text/plain; charset=utf-8"}

  - name: posts with the media type of the content
    properties: {HTTP Method: POST, Request Date Header Enabled: "False", Request User-Agent: "agent/${v}"}
    responses: [{status: 201, content: made}]
    in:
      - {content: "{}", attributes: {mime.type: application/json, v: "1"}}
      - ""
    requests:
      - {method: POST, content: "{}", headers: {Content-Type: application/json, Content-Length: "2", User-Agent: agent/1, Date: null}}
      - {method: POST, content: "", headers: {Content-Type: application/octet-stream, Content-Length: "0"}}
    out:
      Original: ["{}", ""]
      Response: {content: made, count: 2}

  - name: takes the method from an attribute
    properties: {HTTP Method: "${method}", Request Content-Type: text/csv}
    in:
      - {content: a, attributes: {method: put}}
      - {content: b, attributes: {method: DELETE}}
      - {content: c, attributes: {method: PATCH}}
      - {content: d, attributes: {method: PURGE}}
    requests:
      - {method: PUT, content: a, headers: {Content-Type: text/csv}}
      - {method: DELETE, content: ""}
      - {method: PATCH, content: c}
      - {method: PURGE, content: ""}
    out:
      Original: [a, b, c, d]
      Response: {count: 4}

  - name: leaves the body out
    properties: {HTTP Method: POST, Request Body Enabled: "false"}
    in: a
    requests: [{method: POST, content: "", headers: {Content-Type: null}}]
    out: {Original: a, Response: {}}

  - name: sends chunks
    properties: {HTTP Method: PUT, Request Chunked Transfer-Encoding Enabled: "true"}
    in: {content: "0123456789", repeat: 20000}
    requests: [{content: "0123456789", repeat: 20000, headers: {Content-Length: null}}]
    out: {Original: {}, Response: {}}

  - name: sends headers and a password
    properties:
      Request Username: alice
      Request Password: pässword
      Request Header Attributes Pattern: "x-.*|path"
      X-Order: "${order}"
    in: {attributes: {order: "17", x-trace: " abc ", other: "no"}}
    requests:
      - headers: {Authorization: Basic YWxpY2U6cORzc3dvcmQ=, X-Order: "17", X-Trace: abc, Other: null, Path: null}
    out: {Original: {}, Response: {}}

  - name: encodes what a URL may not hold
    properties: {HTTP URL: "$TEST_URL/a/../${name}?q=${name}&r=%2F"}
    in: {attributes: {name: "Zürich 1|2"}}
    requests: [{path: "/Z%C3%BCrich%201%7C2?q=Z%C3%BCrich%201|2&r=%2F"}]
    out: {Original: {}, Response: {}}

  - name: routes by status
    responses:
      - {status: 503, content: busy}
      - {status: 404, content: x, repeat: 300}
      - {status: 304}
      - {status: 204}
    in: [a, b, c, d]
    out:
      Retry: {content: a, penalized: true, attributes: {invokehttp.response.body: busy, invokehttp.status.message: Service Unavailable}}
      No Retry:
        - {content: b, penalized: false, attributes: {invokehttp.response.body: {matches: "x{256}"}}}
        - {content: c, attributes: {invokehttp.response.body: ""}}
      Original: d
      Response: ""

  - name: always makes a response
    properties: {Response Generation Required: "true", Request Failure Penalization Enabled: "true"}
    responses: [{status: 400, content: x, repeat: 300}]
    in: a
    out:
      No Retry: {content: a, penalized: true, attributes: {invokehttp.response.body: {matches: "x{256}"}}}
      Response: {content: x, repeat: 300, penalized: false, attributes: {invokehttp.status.code: "400", invokehttp.response.body: null}}

  - name: puts the body and the headers in attributes
    properties:
      Response Body Attribute Name: "body.${invokehttp.status.code}"
      Response Body Attribute Size: "4"
      Response Header Request Attributes Enabled: "true"
      Response Header Request Attributes Prefix: reply.
    responses:
      - {headers: {Content-Type: "text/plain; charset=ISO-8859-1"}, base64: WvxyaWNo}
      - {headers: {Content-Type: text/plain}, content: abcü}
    in: [a, b]
    out:
      Original:
        - {content: a, attributes: {body.200: Züri, reply.Content-Length: "6"}}
        - {content: b, attributes: {body.200: "abc\uFFFD"}}

  - name: ignores the body
    properties: {Response Body Ignored: "true"}
    responses: [{content: big, headers: {Content-Type: text/plain}}]
    in: a
    out: {Original: a, Response: {content: "", attributes: {mime.type: null}}}

  - name: decompresses a response
    responses: [{headers: {Content-Encoding: gzip, Content-Type: text/plain}, base64: H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA==}]
    in: a
    out: {Original: a, Response: {content: hello, attributes: {Content-Encoding: null, Content-Length: null}}}

  - name: names the response by the URL
    properties: {HTTP URL: "$TEST_URL/files/a.csv/?v=1", Response FlowFile Naming Strategy: URL_PATH}
    in: a
    out: {Original: a, Response: {attributes: {filename: a.csv}}}

  - name: keeps the encoding of such a name
    differs: NiFi encodes the name a second time.
    properties: {HTTP URL: "$TEST_URL/files/a%20b.csv/?v=1", Response FlowFile Naming Strategy: URL_PATH}
    in: a
    out: {Original: a, Response: {attributes: {filename: a%20b.csv}}}

  - name: follows redirects
    properties: {HTTP Method: POST}
    responses:
      - {status: 307, headers: {Location: /second}}
      - {status: 303, headers: {Location: /third}}
      - {content: done}
    in: a
    requests:
      - {method: POST, path: /orders, content: a}
      - {method: POST, path: /second, content: a, headers: {Referer: null}}
      - {method: GET, path: /third, content: "", headers: {Content-Type: null}}
    out:
      Original: {attributes: {invokehttp.request.url: $TEST_URL/orders, invokehttp.response.url: $TEST_URL/third}}
      Response: done

  - name: does not follow redirects
    properties: {Response Redirects Enabled: "False"}
    responses: [{status: 302, headers: {Location: /second}}]
    in: a
    out: {No Retry: {attributes: {invokehttp.status.code: "302"}}}

  - name: does not turn a moved POST into a GET
    differs: NiFi follows with a GET, and reports success for content that was never taken.
    properties: {HTTP Method: POST}
    responses: [{status: 301, headers: {Location: /second}}, {}]
    in: a
    out: {No Retry: a}

  - name: keeps cookies
    properties: {Response Cookie Strategy: ACCEPT_ALL}
    responses: [{headers: {Set-Cookie: id=7; Path=/}}]
    in: [a, b]
    requests: [{headers: {Cookie: null}}, {headers: {Cookie: id=7}}]
    out: {Original: [a, b], Response: {count: 2}}

  - name: revalidates a cached response
    properties: {Response Cache Enabled: "true"}
    responses:
      - {headers: {Etag: '"v1"'}, content: kept}
      - {status: 304}
    in: [a, b]
    requests: [{headers: {If-None-Match: null}}, {headers: {If-None-Match: '"v1"'}}]
    out:
      Original: [a, b]
      Response: {content: kept, count: 2, attributes: {invokehttp.status.code: "200"}}

  - name: fails when nothing listens
    properties: {HTTP URL: "http://127.0.0.1:$TEST_PORT/"}
    varies: [invokehttp.java.exception.message]
    in: a
    out:
      Failure: {content: a, penalized: true, attributes: {invokehttp.java.exception.class: java.net.ConnectException}}

  - name: fails on a bad URL or header
    properties: {HTTP URL: "${url}", X-Note: "${note}"}
    varies: [invokehttp.java.exception.message]
    in:
      - {attributes: {url: nowhere}}
      - {attributes: {url: $TEST_URL, note: "a\r\nX-Admin: true"}}
      - {attributes: {url: $TEST_URL, note: Zürich}}
    requests: []
    out:
      Failure: {count: 3, attributes: {invokehttp.java.exception.class: java.lang.IllegalArgumentException}}

  - name: needs a field for the content of a form
    properties: {HTTP Method: POST, "post:form:note": a}
    invalid: Form-Data Name
