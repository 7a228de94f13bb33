package socket

import (
	"context"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
)

// PutUDP sends each FlowFile as a datagram.
var PutUDP = component.Sink(standard+"PutUDP", "Sends the content of each FlowFile as one UDP datagram.",
	func(s *component.Spec) component.SinkFunc {
		s.Tags("put", "udp", "egress", "socket")
		s.Details(prose.Markdown(datagramSendingDetails, `Tested with ListenUDP.`))
		c := &courier{target: declareTarget(s, func() string { return overUDP })}
		c.declareSocket(s)
		c.declareTimes(s, "15 seconds")
		c.success = s.Relationship("success", "FlowFiles that were sent.")
		s.Failure("failure", "FlowFiles of over 65,507 bytes, and those that could not be sent or were refused.").Penalizing()
		c.prepare = func(_ context.Context, f component.FlowFile, _ *[]byte) (message, error) {
			if err := checkDatagram(f.Size()); err != nil {
				return message{}, err
			}
			content, err := f.Bytes(maxDatagram)
			return bytesMessage(content), err
		}
		return c.deliver
	})
