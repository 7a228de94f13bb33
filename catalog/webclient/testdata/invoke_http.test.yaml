processor: InvokeHTTP
properties: {HTTP URL: $TEST_URL/api, Request OAuth2 Access Token Provider: tokens, Response Body Ignored: "true"}
services:
  tokens:
    type: StandardOauth2AccessTokenProvider
    properties: {Authorization Server URL: $TEST_URL/token, Grant Type: client_credentials, Client ID: app, Client Secret: secret, Client Authentication Strategy: BASIC_AUTHENTICATION}
varies: [invokehttp.request.duration, invokehttp.tx.id, Date]

tests:
  - name: requests share a token, until it is refused
    properties: {OAuth2 Access Token Refresh Strategy: ON_UNAUTHORIZED_RESPONSE}
    responses: [{content: '{"access_token":"t-1"}'}, {}, {status: 401}, {content: '{"access_token":"t-2"}'}, {}]
    in: [a, b, c]
    requests:
      - {method: POST, path: /token, content: grant_type=client_credentials}
      - {path: /api, headers: {Authorization: Bearer t-1}}
      - {path: /api, headers: {Authorization: Bearer t-1}}
      - {path: /token}
      - {path: /api, headers: {Authorization: Bearer t-2}}
    out: {Original: [a, c], No Retry: b, Response: {count: 2}}

  - name: by default a refused token is kept
    responses: [{content: '{"access_token":"t-1"}'}, {status: 401}]
    in: [a, b]
    requests: [{path: /token}, {path: /api}, {path: /api}]
    out: {No Retry: [a, b]}

  - name: a token cannot go with a password
    properties: {Request Username: ann}
    invalid: cannot be used with

  - name: a proxy needs a host
    properties: {Proxy Configuration Service: proxy}
    services:
      proxy: {type: StandardProxyConfigurationService, properties: {Proxy Type: HTTP}}
    invalid: Proxy
