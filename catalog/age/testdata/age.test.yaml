# The keys are throwaways, and the age program made the messages.
anchors:
  - &public age18hdd2jrrj5c0husg68sw8wnf4p0l7lrhscdjqkktfpnsykkatueqhgswpn
  - &other AGE-SECRET-KEY-13SQ8Y8XSQDNAA46Q5MKHZ2RVR9WWAA0CZ540ZH8GMPVY3YR66WHSPCZR3H
  - &binary YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBYeUkrdzNBR2ZpZVdFcXVKRUp6SXJrdWxlUE9UVk44Q3k3elkxRkMzTldFCjJHKzFRcm84SnYvLzZVbTVtb2VSN0NDcDZMKzNoTEFrZHRPaTdwVzFnblUKLS0tIG5Vc3ZHRE9ndGhmMCtadDRtdFBwY09DeVMxUjc1WlF1Uk9MODdJVytBRlkKuY6O74AFj2Id34H38nj3qhh65wXoG5yv1gbQb+9VtdjwjeOhaw==
  - &armored |
    -----BEGIN AGE ENCRYPTED FILE-----
    YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBrOGFQVnZZVjdQaWpyTzhH
    OGJRUVNiOWcvbkd2ZmdnMUprcFp4M1k5aEJFCkppbEU0dzFaQm1HZDg4U2dsd0l6
    UnFOYm5XNVRkdWt1MkZMd01LVmVnZncKLS0tIDFlQTRtdUVsS2lvK2ZFS2x3TkZq
    VVI3dHZmOVcxbXZmUklYSXkxcmtROGMKXcuKNzdI8yHm1rB+KJQXoKmaDFjb4iDM
    alYPwSvaplWgxfJshg==
    -----END AGE ENCRYPTED FILE-----

tests:
  - name: decrypts both encodings with the second key
    processor: DecryptContentAge
    properties: {Private Key Identities: "AGE-SECRET-KEY-13SQ8Y8XSQDNAA46Q5MKHZ2RVR9WWAA0CZ540ZH8GMPVY3YR66WHSPCZR3H\nAGE-SECRET-KEY-12UQWCXWN6EAPP6Y97PS8RJUGVZLAQYJF3EW8ZE0U8M0ZRSW3FA0SSSX7FQ"}
    in: [{base64: *binary}, *armored]
    out: {success: [hello, hello]}

  - name: reads keys from a file
    processor: DecryptContentAge
    properties: {Private Key Source: RESOURCES, Private Key Identity Resources: $TEST_DATA/throwaway.key}
    in: *armored
    out: {success: hello}

  - name: fails a message for another key, and what is no message
    processor: DecryptContentAge
    properties: {Private Key Identities: *other}
    in: [*armored, this is not encrypted at all, ""]
    out: {failure: [*armored, this is not encrypted at all, ""]}

  - name: refuses a public key as an identity
    processor: DecryptContentAge
    properties: {Private Key Identities: *public}
    invalid: line 1 is not a whole key

  - name: encrypts to ASCII
    processor: EncryptContentAge
    properties: {Public Key Recipients: *public, File Encoding: ASCII}
    varies: content
    in: hello
    out:
      success: {matches: "-----BEGIN AGE ENCRYPTED FILE-----\n.*\n-----END AGE ENCRYPTED FILE-----\n?"}

  - name: refuses a recipient that is cut short
    processor: EncryptContentAge
    properties: {Public Key Recipients: "age18hdd2jrrj5c0husg68sw8wnf4p0l7lrhscdjqkktfpnsykkatueqhgswpn\nage18hdd2jrrj5c0husg68sw8wnf4p0l7lrhscdjqkktfpnsyk"}
    invalid: line 2 is not a whole key
