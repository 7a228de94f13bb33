package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// client is a set of connections to a cluster.
type client struct {
	*kgo.Client
	conn   *connection
	log    *slog.Logger
	cancel context.CancelFunc
	// trouble is why the last attempt to connect failed. The library tries again in silence.
	trouble atomic.Pointer[error]
}

// open makes a client, which connects when it needs to. log may be nil.
func (c *connection) open(log *slog.Logger, options ...kgo.Opt) (*client, error) {
	ctx, cancel := context.WithCancel(context.Background())
	cl := &client{conn: c, log: log, cancel: cancel}
	var err error
	if cl.Client, err = kgo.NewClient(append(append(c.options(), kgo.WithContext(ctx), kgo.WithHooks(cl)), options...)...); err != nil {
		cancel()
		return nil, err
	}
	return cl, nil
}

// close gives a cluster that does not answer only so long to hear the farewell.
func (cl *client) close() {
	defer time.AfterFunc(cl.conn.ackWait.Get(), cl.cancel).Stop()
	cl.CloseAllowingRebalance()
	cl.cancel()
}

// OnBrokerConnect implements [kgo.HookBrokerConnect].
func (cl *client) OnBrokerConnect(broker kgo.BrokerMetadata, _ time.Duration, _ net.Conn, err error) {
	switch {
	case err == nil:
		cl.trouble.Store(nil)
	case !errors.Is(err, context.Canceled) && !errors.Is(err, kgo.ErrClientClosed):
		err = fmt.Errorf("cannot connect to the broker %s: %w", net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port))), err)
		if cl.trouble.Swap(&err) == nil && cl.log != nil {
			cl.log.Warn(err.Error())
		}
	}
}

// explain says what lies behind a timeout.
func (cl *client) explain(err error) error {
	if !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, kgo.ErrRecordTimeout) {
		return err
	}
	if trouble := cl.trouble.Load(); trouble != nil {
		return *trouble
	}
	return errors.New("the cluster did not answer in time")
}

// describe asks for the brokers and some topics, or for all topics if given nil.
func (cl *client) describe(ctx context.Context, topics []kmsg.MetadataRequestTopic, create bool) (*kmsg.MetadataResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, cl.conn.metadataWait.Get())
	defer cancel()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics, request.AllowAutoTopicCreation = topics, create
	response, err := request.RequestWith(ctx, cl)
	return response, cl.explain(err)
}

// A topicError says that the cluster answers, and cannot be used for a topic.
type topicError struct {
	topic string
	err   error
}

func (e *topicError) Error() string { return fmt.Sprintf("topic %q: %v", e.topic, e.err) }
func (e *topicError) Unwrap() error { return e.err }

// partitions counts those of a topic. With create, a cluster that is set to make topics makes it.
func (cl *client) partitions(ctx context.Context, topic string, create bool) (int, error) {
	deadline := time.Now().Add(cl.conn.metadataWait.Get())
	for tries := 1; ; tries++ {
		response, err := cl.describe(ctx, []kmsg.MetadataRequestTopic{{Topic: &topic}}, create)
		if err != nil {
			return 0, err
		}
		err = kerr.UnknownTopicOrPartition
		for _, found := range response.Topics {
			if found.ErrorCode != 0 {
				err = kerr.ErrorForCode(found.ErrorCode)
			} else if len(found.Partitions) > 0 {
				return len(found.Partitions), nil
			}
		}
		if !create || !kerr.IsRetriable(err) || time.Now().After(deadline) {
			return 0, &topicError{topic, err}
		}
		if !sleep(ctx, cl.conn.backoff(tries)) {
			return 0, ctx.Err()
		}
	}
}

func isTopicError(err error) bool {
	_, ok := errors.AsType[*topicError](err)
	return ok
}
