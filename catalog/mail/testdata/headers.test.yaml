processor: ExtractEmailHeaders

tests:
  - name: extracts the usual headers
    in: {file: order.eml}
    out:
      success:
        file: order.eml
        attributes:
          email.headers.from.0: '"Doe, Jane" <jane@example.com>'
          email.headers.to.0: Bob <bob@example.com>
          email.headers.to.1: Ann Lee <ann@example.com>
          email.headers.to.2: root
          email.headers.cc.0: =?UTF-8?Q?J=C3=B6rg?= <jorg@example.com>
          email.headers.cc.1: "Team: a@example.com, b@example.com;"
          email.headers.subject: Grüße € and more
          email.headers.sent_date: {matches: '\w+ Mar 0[12] \d\d:\d\d:00 \S+ 2024'}
          email.headers.message-id: <1@example.com>
          email.headers.x-mailer: Quill 1.0
          email.headers.x-order: null
          email.attachment_count: "3"

  - name: extracts the headers that are listed
    properties: {Additional Header List: "X-Order:mime-version"}
    in: {file: order.eml}
    out: {success: {attributes: {email.headers.x-order: "7", email.headers.mime-version: "1.0", email.headers.x-mailer: null}}}

  - name: takes Sender for a missing From
    in: "Sender: a@example.com\nDate: soon\n\nHello"
    out: {success: {attributes: {email.headers.from.0: a@example.com, email.headers.sent_date: null, email.attachment_count: "0"}}}

  - name: fails on an invalid address, and without a sender
    in: &bad ["From: a@example.com\nTo: b c@example.com\n\n", "From: a@@example.com\n\n", "To: a@example.com\n\n", plain text, ""]
    out: {failure: *bad}

  - name: takes any address if asked
    properties: {Email Address Parsing: "false"}
    in: "From: a@example.com\nTo: <>, Joe, <b..c@>\n\n"
    out: {success: {attributes: {email.headers.to.0: "", email.headers.to.1: Joe, email.headers.to.2: b..c@}}}
