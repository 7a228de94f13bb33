# Every key here is a throwaway.
- {processor: CryptographicHashContent, input: binary}
# The input depends on the seed, so it is replaced by one whose code is known for both sizes.
- processor: VerifyContentMAC
  properties:
    Message Authentication Code Algorithm: HmacSHA256
    Message Authentication Code: ${fileSize:equals(1024):ifElse('98bb47e6280d71fd2a5c41748d063768518a6f6eb313478814bd916ae713ceea', 'f82f5ccc07632583a0db7d4622b0a12a015dc81d9cd995f3bd5f75b10d73494d')}
    Secret Key: 7468726f7761776179
  prepare:
    processor: ReplaceText
    properties:
      Replacement Strategy: Always Replace
      Evaluation Mode: Entire text
      Maximum Buffer Size: 8 MB
      Replacement Value: ${literal('x'):repeat(${fileSize})}
  input: binary
- processor: EncryptContentAge
  properties: &recipient {Public Key Recipients: age1d6q4vzlp4x4lrr4vdv9j7lejrggwqp72ck08fsmmmzxfn8q5np6qfhxyda}
  input: binary
- processor: DecryptContentAge
  properties: {Private Key Identities: AGE-SECRET-KEY-176VUCCGKEFDNRDTWH5NE030ELT37HMPUJ98U3MDZY9HC3F3M3Z5SGTV54Z}
  prepare: {processor: EncryptContentAge, properties: *recipient}
  input: binary
- processor: EncryptContentPGP
  properties: &encrypt {Public Key Service: Public, Public Key Search: "A67795972DADB837"}
  input: text
  services: &keys
    Public:
      type: StandardPGPPublicKeyService
      properties:
        Keyring: |
          -----BEGIN PGP PUBLIC KEY BLOCK-----

          mQENBGs77F8BCADWCezdnAlGDcs89YsmHb1nlzWdNtarCE5q5DlEwdm+N73d2CXZ
          qeUA4vn2HODwHw5uzwolmt6ES5qSfayOoHfPIaJWWokGSQ7xd8uQE92j9MUNHltU
          SK7gdNG6Ec1og/q28+QY9bGwowvzaDrNMQKtL+Sl4mofDZqvV4Tr5ZTo/3lOr8Ir
          2pPMb9YxORH69rqtrfNVlnTt04Sk0L4Z6eSxKg0ctO5pnS9LUScPVGn4R0fG8vkl
          BkayYxl/v5/veOOHeclPs7hY4A8VnJiSpLweaxTdO+Y2ZrFwRRwMtnwXDYQsaytF
          Bb+apIoIkGFkYLodW5e5DhKfkQLoLS3iQKxnABEBAAG0I1N3ZWVwIFRocm93YXdh
          eSA8c3dlZXBAZXhhbXBsZS5jb20+iQFOBBMBCgA4FiEE1vjZgr0rKlzmScTrmZcC
          JAMgUicFAms77F8CGwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQmZcCJAMg
          UidTdwf+IEbeftUleFkbx5YKk2EvqjTk/TNmfNHJLo3jmqeS56YiGnqHzf8KrD5E
          FRSbd0Dcs0XlR6nlJ4GPPrn2Uh8AJ7dDO3dhi/6s3WBPlrcAYo7xn0X2rZvGANe4
          t/4Dyl52GH5grxHc1pmaXke7uVeDb0Z3Oc22JvyykBKBjYR7QJqAG8fJqhJmdKXo
          6RmcBz5B+4MU3ekJmp2jh9ErB+P2EBbJXJlt8dmEeqlTVxN54NBVShpZQp5UdujP
          /+vM8fTWMbJdeG/MqajmXpvBsTzDKxVV0MlMmxXlX089fDKVMWP51SPqeTbaoEIM
          RXrzITWYFL2n0+qKoXDEw26JV4dxfrkBDQRrO+yqAQgA0HloC7B4nHBqz3z4Gg7r
          GrSPEvXaUFjYxalbzUiX9lf0cpdVYB+r27+zx0nSo1+wBqP9i/MVQT5lYUEwSFeK
          XXvQ9MHAu0rXi6MkjjW2vvxOuqZuGMCaRylwKS/4+xlSBpCP4YRu3dnSPFVi5Vf5
          oFqjulp4M/KnHHhrK/PyxMTFmh6iWX1lTglaLXYMgHA3UZ5VtC5SUBA0vhpCoNUu
          IuKWqfJq+vrquoAeUCFi8QL8VJoMTxeQ5TeUdQ4WkrLeGOxXpKQb97HTAJWUUpnP
          g5NloM84xZ4reI3KSgPcDszWRq60EkyjfkU53/Bkz3p4BB3Aw4B9ldkAdS0XuMn6
          lwARAQABiQE2BBgBCgAgFiEE1vjZgr0rKlzmScTrmZcCJAMgUicFAms77KoCGwwA
          CgkQmZcCJAMgUicXJAf+OEkarPOUumqLT3mtV96yN0x0sCyS6U8S1xcTV3Grv5hT
          +Y2su5NL700B9wS+6TMmmjT1mggC6OThFPhcWcqGcY9RUWvKpJfPeEp2lfYKB4pI
          TvhbseIazqPnrS9Kw8fPyBXGMtczqH9sTSyBj4X6G5wtNVFBY3B6YxcBZZC4xV1X
          PWKAgkiBE1REEsF3ecE3eKTd5KGK/jUByOZKt2YvHPX4/ZzbVVVuzHZHR56ToWAB
          VCf83xV1P/MNTUWRHEkwldfWn1A67y/sbaE8wcznSDi+yUUc8kKA/qL88BLnbMXN
          SddsevqJIAko0l/YoGP2f/vOR0EJmrLcngVSbTjKZg==
          =Fh0Q
          -----END PGP PUBLIC KEY BLOCK-----
    Private:
      type: StandardPGPPrivateKeyService
      properties:
        Key Password: throwaway
        Keyring: |
          -----BEGIN PGP PRIVATE KEY BLOCK-----

          lQPGBGs77F8BCADWCezdnAlGDcs89YsmHb1nlzWdNtarCE5q5DlEwdm+N73d2CXZ
          qeUA4vn2HODwHw5uzwolmt6ES5qSfayOoHfPIaJWWokGSQ7xd8uQE92j9MUNHltU
          SK7gdNG6Ec1og/q28+QY9bGwowvzaDrNMQKtL+Sl4mofDZqvV4Tr5ZTo/3lOr8Ir
          2pPMb9YxORH69rqtrfNVlnTt04Sk0L4Z6eSxKg0ctO5pnS9LUScPVGn4R0fG8vkl
          BkayYxl/v5/veOOHeclPs7hY4A8VnJiSpLweaxTdO+Y2ZrFwRRwMtnwXDYQsaytF
          Bb+apIoIkGFkYLodW5e5DhKfkQLoLS3iQKxnABEBAAH+BwMCfCGwGY/v3Q1gHnA4
          NOcXQs3sp9fZJzOi72lz8SMnJnAkLJRjbBzuL8T7TMfRPYKVOkljWH/CJtv6UlLR
          nRmzT+pPgubsTIgP61v35XQj8DVK75+Q+tbW+TOG09XeAMZqN0vY76bkDuYnq96W
          vpKkTMHhibgVseB7Sl2oUTJ5AkI3MnWGMJ7q8tHT1WUyGniA8dI9t+C4ksjWaCe2
          9EZsHt0KEkZf+MPXLQCoewBmfAOc4oCUItoTXsXQ0CmsWchwVdVkbbX3c3yJVW/8
          X8R110FPhuC+sgxWYsolGoSSnAGKU4rNVW6YRANH5Lj06NzzhJhCkZ4Q9r4Ai21t
          jqBZyuOfwWdfDjTLl7B8aTDIcJ+bphTflXNPa0pBRlIER3wwlR7TIZIx4SA0cnzC
          4GPQ3NSS4t2RiSs/Lt9oWUJsWHwcH3I1+muCiDV0Bo+eLbq7sx9KynUl6d90kJeq
          PadP1sCxyoKaC6SqiWubzxFDA94sMMM522ODzWYO76G02piCnOT9X1hJVEL2ezay
          gzIKZHTIFIm7Dl36u30hejjJNHzbtCUG9CCW9rkWc6R3UaPM1dHi/CpX3/gTBl3B
          s86SgP9kYxricDzlY8OM/CNTHwD9uqtPaJ7QcMU/5RwgTe5U1YjeaooKwLRVFF0u
          B3zABRKvXhAdoAtDzS9IEjM9rLucjH4hCBSY7VcKeooCpsuij8z46MlI5iELvmLW
          lmQvyPG9olRNuQRfmIfJ0khYs9QeE35HwY/qEc99duaNikPlHVjNfQ+K2bbUh67q
          EQygkEb00oFY6G+MfRQ/bW0HVX85aBdvNDqLr0EKYLFgC6MrdBxM+/8ucNQykZNp
          I0jgOIsyFqUIBLgWs3yov+4578OpxXWTjfHcqEGkvIv4IPa5f93WmK/Be/3OqWxR
          g+euoLIA3X7ttCNTd2VlcCBUaHJvd2F3YXkgPHN3ZWVwQGV4YW1wbGUuY29tPokB
          TgQTAQoAOBYhBNb42YK9Kypc5knE65mXAiQDIFInBQJrO+xfAhsDBQsJCAcCBhUK
          CQgLAgQWAgMBAh4BAheAAAoJEJmXAiQDIFInU3cH/iBG3n7VJXhZG8eWCpNhL6o0
          5P0zZnzRyS6N45qnkuemIhp6h83/Cqw+RBUUm3dA3LNF5Uep5SeBjz659lIfACe3
          Qzt3YYv+rN1gT5a3AGKO8Z9F9q2bxgDXuLf+A8pedhh+YK8R3NaZml5Hu7lXg29G
          dznNtib8spASgY2Ee0CagBvHyaoSZnSl6OkZnAc+QfuDFN3pCZqdo4fRKwfj9hAW
          yVyZbfHZhHqpU1cTeeDQVUoaWUKeVHboz//rzPH01jGyXXhvzKmo5l6bwbE8wysV
          VdDJTJsV5V9PPXwylTFj+dUj6nk22qBCDEV68yE1mBS9p9PqiqFwxMNuiVeHcX6d
          A8YEazvsqgEIANB5aAuweJxwas98+BoO6xq0jxL12lBY2MWpW81Il/ZX9HKXVWAf
          q9u/s8dJ0qNfsAaj/YvzFUE+ZWFBMEhXil170PTBwLtK14ujJI41tr78TrqmbhjA
          mkcpcCkv+PsZUgaQj+GEbt3Z0jxVYuVX+aBao7paeDPypxx4ayvz8sTExZoeoll9
          ZU4JWi12DIBwN1GeVbQuUlAQNL4aQqDVLiLilqnyavr66rqAHlAhYvEC/FSaDE8X
          kOU3lHUOFpKy3hjsV6SkG/ex0wCVlFKZz4OTZaDPOMWeK3iNykoD3A7M1kautBJM
          o35FOd/wZM96eAQdwMOAfZXZAHUtF7jJ+pcAEQEAAf4HAwLQVngdFD6a92CXAUeh
          5jXgDcdl1PO6CaOaCjtdffZC1EtQhFr2vN4u6Me2NaSNTlQJdtg4GSw380lmVx5X
          m9m4mVEKWOrOJnpdp6GfOauiQeY7BfxTghhgx8MKhypjG3ULsxtG7542T6W6o0SS
          hnSiLTD3xhnVSUr8krhdZ1CjfSAndtum0UOZB3O15Q39tjUyzMOPw7Ok0aASuqdj
          Hm91dSGWI/f+DTKj4wk3rLDHcijZeiX1yINntntrbGndfwZFn7Yf+i6nEEjY2tBV
          T42b94oi8oAgsr0knI+WOMuEb94LnQ9xreNd/1c4FZ1djMNH2REbSgoZKhNjltDs
          7epyNLc88W22AEvvgHxi/5pGwwSSwzDaPhvSI35ZAIyKrQCrbcHWvZgOXltDzsHu
          78XLfBJ94BAiazofJ3BF8T2Kso0A68V5FzqQguhHCjKQirw1RKEeAnkU4cxgyXhP
          WwMSGn2Y6chWwhxoXEGtO5lBut9wfGfBuvh9CBiJV5fJgIs83W7eUbje3e3mzo9k
          D+SJ7ZXOUhPs979cGnb/yuaD7ZVwBlRNjIAEMNTtQGSE0Ji1+edwTPs2FIk+ae81
          2OIRdYebnG5F1aTra93HyeUsG4lurJZZLIQM7Jp3AS3Noxs46FF9Qk5KfI18dI41
          fKKLKl38GVZXCRzvh5lc7JFamUkH8xIVGeo4miOeL1xqinANIU0I+GnIagu5gYeu
          yxoy6jOC59FVZL0PXhXHbrzXNNCLd8n2IiKablJlQTw+ZffsVFnWUux3yDW11cbs
          wKK45+89d5AMZTsfXqCiX45q0gKxPV+bQiA3YtteAkO6rA3nBo2Vkuqbg/cXJU23
          tbmGxBj6gp8MoUzvXzA11ci0PMQ9QzdJCUEKNYEwrmJkPhGtbBYVnJksQl4jwBiZ
          GHeg1UhmGNWJATYEGAEKACAWIQTW+NmCvSsqXOZJxOuZlwIkAyBSJwUCazvsqgIb
          DAAKCRCZlwIkAyBSJxckB/44SRqs85S6aotPea1X3rI3THSwLJLpTxLXFxNXcau/
          mFP5jay7k0vvTQH3BL7pMyaaNPWaCALo5OEU+FxZyoZxj1FRa8qkl894SnaV9goH
          ikhO+Fux4hrOo+etL0rDx8/IFcYy1zOof2xNLIGPhfobnC01UUFjcHpjFwFlkLjF
          XVc9YoCCSIETVEQSwXd5wTd4pN3koYr+NQHI5kq3Zi8c9fj9nNtVVW7MdkdHnpOh
          YAFUJ/zfFXU/8w1NRZEcSTCV19afUDrvL+xtoTzBzOdIOL7JRRzyQoD+ovzwEuds
          xc1J12x6+okgCSjSX9igY/Z/+85HQQmastyeBVJtOMpm
          =eVuy
          -----END PGP PRIVATE KEY BLOCK-----
- processor: DecryptContentPGP
  properties: {Private Key Service: Private}
  prepare: {processor: EncryptContentPGP, properties: *encrypt}
  services: *keys
  input: text
- processor: SignContentPGP
  properties: &sign {Private Key Service: Private, Private Key ID: "9997022403205227"}
  services: *keys
  input: text
- processor: VerifyContentPGP
  properties: {Public Key Service: Public}
  prepare: {processor: SignContentPGP, properties: *sign}
  services: *keys
  input: text
