// Package mail has the processors that take an email message apart.
package mail

import "runnel.example/runnel/component"

// All lists the family's types.
var All = []*component.Type{ExtractAttachments, ExtractHeaders}

const bundle = "nifi-email-nar"

const messageNotes = `An attachment is each part of a multipart message that is not itself multipart, so the text of such a message is one too. A message of one part is an attachment only if its Content-Disposition says so. A forwarded message stays whole.

A message goes to failure if it has neither From nor Sender, or if a multipart body is cut short. So does one with more than 4 MB of headers, 100,000 parts, or parts nested more than 100 deep. Content is streamed, whatever its size.`
