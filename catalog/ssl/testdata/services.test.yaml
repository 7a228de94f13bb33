processor: InvokeHTTP
properties: {HTTP URL: $TEST_URL, SSL Context Service: tls}

tests:
  - name: needs no key to trust the system's authorities
    services:
      tls:
        type: PEMEncodedSSLContextProvider
        properties: {Private Key Source: UNDEFINED, Certificate Authorities Source: SYSTEM}
    varies: [invokehttp.request.duration, Date]
    in: a
    out: {Original: a, Response: {}}

  - name: needs a store
    services:
      tls: {type: StandardSSLContextService}
    invalid: set a key store, a trust store or both
