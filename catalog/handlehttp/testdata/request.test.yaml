# Nothing answers these requests, so each that is stored gets 503 when it expires.
processor: HandleHttpRequest
services:
  map: {type: StandardHttpContextMap, properties: {Request Expiration: 100 millis}}
properties: {Listening Port: $TEST_PORT, Hostname: 127.0.0.1, HTTP Context Map: map}

tests:
  - name: describes a request
    properties: {Parameters to Attributes: "a, city, absent"}
    send:
      - path: /orders/caf%C3%A9?a=1&a=2&city=K%C3%B6ln+Nord&flag&empty=&sum=1%2B1%3D2
        headers:
          content-type: text/plain; charset=utf-8
          x-request-ID: r1
          x-forwarded-for: client
          authorization: Bearer t
          Accept-Language: en;q=0.5, de-CH
          Cookie: theme=dark; n=1
        content: hello
        reply: {status: 503}
    out:
      success:
        content: hello
        attributes:
          http.method: POST
          http.request.uri: /orders/caf%C3%A9
          http.servlet.path: /orders/café
          http.request.url: http://127.0.0.1:$TEST_PORT/orders/caf%C3%A9
          http.server.port: $TEST_PORT
          http.query.string: a=1&a=2&city=Köln Nord&flag&empty=&sum=1+1=2
          http.query.param.a: "2"
          http.query.param.flag: ""
          http.query.param.sum: 1+1=2
          http.param.a: "1"
          http.param.city: Köln Nord
          http.param.absent: null
          http.headers.x-request-ID: r1
          http.headers.X-Forwarded-For: client
          http.headers.Authorization: Bearer t
          http.cookie.theme.value: dark
          http.locale: de_CH
          http.remote.addr: 127.0.0.1

  - name: makes an empty FlowFile of a GET
    varies: [http.locale]
    send: {method: GET, path: /, reply: {status: 503}}
    out:
      success: {content: "", attributes: {http.method: GET, mime.type: null, http.query.string: null}}

  - name: takes JSON
    varies: [http.locale]
    send: {path: /a, headers: {Content-Type: application/json}, content: "{}", reply: {status: 503}}
    out:
      success: {content: "{}", attributes: {mime.type: application/json}}

  - name: decodes the query in the default character set
    varies: [http.locale]
    properties: {Default URL Character Set: ISO-8859-1}
    send: {method: GET, path: "/?city=K%F6ln", reply: {status: 503}}
    out:
      success: {attributes: {http.query.param.city: Köln}}

  - name: refuses other paths and methods
    varies: [http.locale]
    properties: {Allowed Paths: /api/.*, Allow DELETE: "false", Additional HTTP Methods: "patch, COPY"}
    send:
      - {path: /other/api/a, reply: {status: 404}}
      - {method: DELETE, path: /api/a, reply: {status: 405}}
      - {method: OPTIONS, path: /api/a, reply: {status: 405}}
      - {method: PATCH, path: /api/a, content: change, reply: {status: 503}}
    out:
      success: {content: change, attributes: {http.method: PATCH}}

  - name: makes a FlowFile of each part
    varies: [http.locale]
    properties: {Parameters to Attributes: "title,upload"}
    send:
      path: /upload
      headers: {Content-Type: multipart/form-data; boundary=b}
      content: "--b\r\nContent-Disposition: form-data; name=\"upload\"; filename=\"a.csv\"\r\nContent-Type: text/csv\r\n\r\n1,2\r\n--b\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nMarch\r\n--b--\r\n"
      reply: {status: 503}
    out:
      success:
        - content: 1,2
          attributes: {http.multipart.filename: a.csv, http.multipart.fragments.total.number: "2", http.param.title: March, http.param.upload: null}
        - content: March
          attributes: {http.multipart.name: title, http.multipart.fragments.sequence.number: "2"}

  - name: finds parameters in an encoded form
    differs: NiFi has read the body by then, and finds none.
    properties: {Parameters to Attributes: text}
    send: {path: /, headers: {Content-Type: application/x-www-form-urlencoded}, content: "n=1&text=a+%26+b", reply: {status: 503}}
    out:
      success: {content: "n=1&text=a+%26+b", attributes: {http.param.text: a & b, http.param.n: null}}

  - name: lets no dots lead out of the allowed paths
    differs: NiFi matches the path with its dots, and lets it in.
    properties: {Allowed Paths: /public/.*}
    send: {path: /public/../private, reply: {status: 400}}

  - name: needs a context map
    properties: {HTTP Context Map: null}
    invalid: HTTP Context Map
