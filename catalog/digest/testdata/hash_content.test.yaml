processor: CryptographicHashContent

tests:
  - name: hashes empty content with SHA-256 by default
    in: ""
    out:
      success: {content: "", attributes: {content_SHA-256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855}}

  - name: fails empty content if asked to
    properties: {Fail When Content Empty: true}
    in: ["", a]
    out: {failure: "", success: a}

  - name: MD2 by RFC 1319
    properties: {Hash Algorithm: MD2}
    in: ["", abc, {content: "1234567890", repeat: 8}]
    out:
      success:
        - attributes: {content_MD2: 8350e5a3e24c153df2275c9f80692773}
        - attributes: {content_MD2: da853b0d3f88d99b30283a69e6ded6bb}
        - attributes: {content_MD2: d5976f79d83d3a0dc9806c3c66f3efd8}

  - name: MD5
    properties: {Hash Algorithm: MD5}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_MD5: 49bf0958e86831159b78b825699ec48e}}

  - name: SHA-1
    properties: {Hash Algorithm: SHA-1}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-1: 06db002c37a0c255b638356da168229ff287e1e3}}

  - name: SHA-224
    properties: {Hash Algorithm: SHA-224}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-224: 5a350c3464ba093e308bc9705a84eb5157c6660e329d6f78218aeb35}}

  - name: SHA-256
    properties: {Hash Algorithm: SHA-256}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-256: cf64a9f6d9d0ccf4c87cd1257a925f4e9c5b65bb5e2d5ecf87dd7a69232e78c6}}

  - name: SHA-384
    properties: {Hash Algorithm: SHA-384}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-384: 4870087bd99e41a89b40c3b54c05273b45c3dd27268761d99af0ac7348f824c4db1cd61c137d0fcaa2addca8a3c920b4}}

  - name: SHA-512
    properties: {Hash Algorithm: SHA-512}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-512: 3d05bf827466fabff214365bdc5d2d8d42027fcc2087863bf33f9cf884596a28607fa3b5e9709423c27344ef51de889e74b17153b36f024e04a71566bc2dd855}}

  - name: SHA-512 to 224
    properties: {Hash Algorithm: SHA-512/224}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-512/224: 9515bbad9f5ba02c180206afa1e593722e19f364235c05e9ce908c71}}

  - name: SHA-512 to 256
    properties: {Hash Algorithm: SHA-512/256}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA-512/256: d7b42342e111e44cd3c7142d919e669d67eb83a107a75affdbc22f717ee2df86}}

  - name: SHA3-224
    properties: {Hash Algorithm: SHA3-224}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA3-224: 2bee235baa8de20ad23e650ababf3a0472d6eab2b7f3b8fdcddac216}}

  - name: SHA3-256
    properties: {Hash Algorithm: SHA3-256}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA3-256: f5d506c517c1a2960e1ae34423cd22b26b7a2c49308d239fc214d296fdbcce86}}

  - name: SHA3-384
    properties: {Hash Algorithm: SHA3-384}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA3-384: 1e169b1475183a94e713cf60de6ee4d032e9ed7ab1cdee6b8917b206ec53e917a11b4d11cb14d206e05d220a27e2c028}}

  - name: SHA3-512
    properties: {Hash Algorithm: SHA3-512}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_SHA3-512: 9d4c477fa1d3b2a21c13ccfdf4db14d1f7a7666fcddd7022a8c278eb2df1742eca66fb7cec26b1950f66cccb32f3078c38a364b22a9cce21069509fc4cd4c953}}

  - name: BLAKE2-160
    properties: {Hash Algorithm: BLAKE2-160}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_BLAKE2-160: 32489691236b9d68a17bc8e33647f6200c153af3}}

  - name: BLAKE2-256
    properties: {Hash Algorithm: BLAKE2-256}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_BLAKE2-256: 40900b6b5cdaefd1b0649d3bc0a27cdf8ea7bd04b336f38da71fc7555199ab59}}

  - name: BLAKE2-384
    properties: {Hash Algorithm: BLAKE2-384}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_BLAKE2-384: 7843afe254af025ad5e5c30bdbdd2fc4e23d94d697e7cb10a0e2a50ec177cbbd1d0c92369a6103af9586accf727e0e96}}

  - name: BLAKE2-512
    properties: {Hash Algorithm: BLAKE2-512}
    in: {content: abc, repeat: 30000, count: 2}
    out:
      success: {count: 2, attributes: {content_BLAKE2-512: 8ee93b6f82aca67ef24e362751755ef4e59f008d08aac866df37972f809ebc1bcc624557303c8d0189a40605ba5990fb5e6f9ac9f0e998eff8db3a1b43bc418a}}
