processor: ExtractEmailAttachments

tests:
  - name: decodes each part
    in: {file: order.eml, attributes: {filename: order.eml}}
    out:
      attachments:
        - {content: Grüße, attributes: {filename: order.eml, mime.type: text/plain; charset=UTF-8}}
        - {content: No headers., attributes: {mime.type: text/plain}}
        - content: "a,b\n1,2\n"
          attributes: {filename: €.csv, email.attachment.parent.filename: order.eml, email.attachment.parent.uuid: {matches: ".{36}"}}
      original: {file: order.eml}

  - name: finds none in a plain message
    in: &plain "From: a@example.com\n\nHello"
    out: {original: *plain}

  - name: keeps only the last step of a name
    differs: NiFi passes the name on as it is.
    in: "From: a@example.com\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Disposition: attachment; filename=\"../../a.txt\"\n\nx\n--b--"
    out: {attachments: {content: x, attributes: {filename: a.txt}}, original: {}}

  - name: fails on a message that is cut short
    differs: NiFi sends on what there is of the last attachment.
    in: "From: a@example.com\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\none\n--b\n\ntw"
    out: {failure: {}}

  - name: fails without a sender
    in: plain text
    out: {failure: plain text}
