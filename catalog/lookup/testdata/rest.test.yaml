processor: LookupRecord
properties: {Record Reader: reader, Record Writer: writer, Lookup Service: api, id: /id, Result RecordPath: /user, Cache Size: "10"}
services:
  reader: {type: JsonTreeReader}
  writer: {type: JsonRecordSetWriter, properties: {Suppress Null Values: always-suppress, Serialized JSON Input Handling: DISABLED}}
  api: {type: RestLookupService, properties: {URL: "$TEST_URL/users/${id}", Record Reader: reader}}

tests:
  - name: asks once for each key, with headers and a password
    services:
      api:
        type: RestLookupService
        properties:
          URL: $TEST_URL/${tenant}/users/${id}
          Record Reader: reader
          Record Path: /data
          X-Tenant: ${tenant}
          Authentication Strategy: BASIC
          Basic Authentication Username: ann
          Basic Authentication Password: secret
    responses: {content: '{"data":{"name":"Ann"}}'}
    in: {content: '[{"id":1},{"id":1}]', attributes: {tenant: t1}}
    requests:
      - {method: GET, path: /t1/users/1, headers: {X-Tenant: t1, Authorization: Basic YW5uOnNlY3JldA==}}
    out:
      success: '[{"id":1,"user":{"name":"Ann"}},{"id":1,"user":{"name":"Ann"}}]'

  - name: posts a body, and wraps a result that is no record
    properties: {request.method: /method, request.body: /body, mime.type: /type}
    services:
      api: {type: RestLookupService, properties: {URL: $TEST_URL/find, Record Reader: reader, Record Path: /name}}
    responses: {content: '{"name":"Ann"}'}
    in: '{"id":1,"method":"post","body":"who","type":"text/plain; charset=utf-8"}'
    requests:
      - {method: POST, path: /find, content: who, headers: {Content-Type: text/plain; charset=utf-8}}
    out:
      success: '[{"id":1,"method":"post","body":"who","type":"text/plain; charset=utf-8","user":{"name":"Ann"}}]'

  - name: a post needs a body
    properties: {request.method: /method}
    in: '{"id":1,"method":"post"}'
    out: {failure: '{"id":1,"method":"post"}'}

  - name: an empty answer is no match
    responses: {status: 204}
    in: '{"id":1}'
    out: {success: '[{"id":1}]'}

  - name: a 404 is no match
    differs: NiFi takes the body of the error for the result.
    responses: {status: 404, content: '{"error":"no such user"}'}
    in: '{"id":1}'
    out: {success: '[{"id":1}]'}

  - name: a 500 fails
    differs: NiFi takes the body of the error for the result.
    responses: {status: 500, content: '{"error":"down"}'}
    in: '{"id":1}'
    out:
      failure: {content: '{"id":1}', attributes: {failure.reason: {matches: "record 1: GET http://.*/users/1: the answer is 500 Internal Server Error"}}}

  - name: a 404 fails when evaluated
    services:
      api: {type: RestLookupService, properties: {URL: $TEST_URL/, Record Reader: reader, Response Handling Strategy: EVALUATED}}
    responses: {status: 404}
    in: '{"id":1}'
    out: {failure: '{"id":1}'}

  - name: a page for signing in is not read as CSV
    differs: NiFi takes its second line for the result.
    services:
      csv: {type: CSVReader}
      api: {type: RestLookupService, properties: {URL: $TEST_URL/, Record Reader: csv}}
    responses: {headers: {Content-Type: text/html}, content: "<html>\n<p>Sign in</p>\n"}
    in: '{"id":1}'
    out:
      failure: {content: '{"id":1}', attributes: {failure.reason: {matches: ".*a web page.*"}}}

  - name: a key stays one piece of the path, whatever attributes there are
    differs: NiFi lets the attribute win, and encodes neither.
    responses: {content: '{"name":"Ann"}'}
    in: {content: '{"id":"../a b?c#d"}', attributes: {id: other}}
    requests:
      - {path: "/users/..%2Fa%20b%3Fc%23d"}
    out: {success: '[{"id":"../a b?c#d","user":{"name":"Ann"}}]'}

  - name: a line break cannot add a header
    services:
      api: {type: RestLookupService, properties: {URL: $TEST_URL/, Record Reader: reader, X-Tenant: "${tenant}"}}
    in: {content: '{"id":1}', attributes: {tenant: "a\r\nX-Admin: yes"}}
    requests: []
    out: {failure: '{"id":1}'}

  - name: signs in with a token
    services:
      tokens:
        type: StandardOauth2AccessTokenProvider
        properties: {Authorization Server URL: $TEST_URL/token, Grant Type: client_credentials, Client ID: app, Client Secret: secret, Client Authentication Strategy: BASIC_AUTHENTICATION}
      api:
        type: RestLookupService
        properties: {URL: "$TEST_URL/users/${id}", Record Reader: reader, Authentication Strategy: OAUTH2, OAuth2 Access Token Provider: tokens}
    responses: [{content: '{"access_token":"t-1","expires_in":3600}'}, {content: '{"name":"Ann"}'}]
    in: '{"id":1}'
    requests:
      - {method: POST, path: /token, content: grant_type=client_credentials, headers: {Authorization: Basic YXBwOnNlY3JldA==}}
      - {path: /users/1, headers: {Authorization: Bearer t-1}}
    out: {success: '[{"id":1,"user":{"name":"Ann"}}]'}
