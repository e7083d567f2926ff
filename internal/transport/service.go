package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v7"
	"golang.org/x/time/rate"
)

const (
	attempts = 3
	// A caller sits out a Retry-After up to this long. A longer one is reported.
	longestWait = 5 * time.Second
)

// Config describes a service. Only Name and URL are required.
type Config struct {
	// Name is what messages call the service, such as "Binance".
	Name string
	// URL is put before each request's path.
	URL string
	// Rate is the requests allowed each second and Burst those at once. Zero is no limit.
	Rate  float64
	Burst int
	// Timeout bounds one attempt. The default is 15 seconds.
	Timeout time.Duration
	// MaxBytes caps a reply. The default is 16 MB.
	MaxBytes int64
	// Cooldown is the pause after a rate limit that names none. The default is two seconds.
	Cooldown time.Duration
	// Header is sent with every request.
	Header http.Header
}

// Request is one call to a service.
type Request struct {
	// Method defaults to GET. No other method is ever sent twice.
	Method string
	// Path must already be escaped.
	Path   string
	Query  url.Values
	Header http.Header
	Body   []byte
	// Cost is how many requests this one counts as under the rate limit. The default is 1.
	Cost int
}

// Reply is a successful answer.
type Reply struct {
	Body []byte
	// Date is the service's own clock, or zero.
	Date time.Time

	service string
}

// Service calls one outside service. It is safe for concurrent use.
type Service struct {
	network *Network
	config  Config
	limiter *rate.Limiter

	mu sync.Mutex
	// Nothing is sent before heldUntil, since carrying on past a rate limit earns a ban.
	heldUntil time.Time
	heldBy    StatusError
}

// Service returns a client with its own rate limit.
func (n *Network) Service(config Config) *Service {
	config.Timeout = cmp.Or(config.Timeout, 15*time.Second)
	config.MaxBytes = cmp.Or(config.MaxBytes, 16<<20)
	config.Cooldown = cmp.Or(config.Cooldown, 2*time.Second)
	limiter := rate.NewLimiter(cmp.Or(rate.Limit(config.Rate), rate.Inf), max(config.Burst, 1))
	return &Service{network: n, config: config, limiter: limiter}
}

// JSON sends a request and decodes the reply into result.
func (s *Service) JSON(ctx context.Context, request Request, result any) error {
	reply, err := s.Do(ctx, request)
	if err != nil {
		return err
	}
	return reply.Decode(result)
}

// Do sends a request, and retries a GET after a server fault, a cut reply or a
// short rate limit. A refusal is a *StatusError and no answer an *UnreachableError.
func (s *Service) Do(ctx context.Context, request Request) (Reply, error) {
	request.Method = cmp.Or(request.Method, http.MethodGet)
	pauses := Backoff(200*time.Millisecond, longestWait)
	for attempt := 1; ; attempt++ {
		if err := s.awaitTurn(ctx, request.Cost); err != nil {
			return Reply{}, err
		}
		reply, err := s.send(ctx, request)
		if err != nil && ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		if err == nil || attempt == attempts || request.Method != http.MethodGet || !worthRetrying(err) {
			return reply, err
		}
		if err := Sleep(ctx, pauses.NextBackOff()); err != nil {
			return Reply{}, err
		}
	}
}

func (s *Service) awaitTurn(ctx context.Context, cost int) error {
	turn := s.limiter.ReserveN(time.Now(), min(max(cost, 1), s.limiter.Burst()))
	if err := Sleep(ctx, turn.Delay()); err != nil {
		turn.Cancel()
		return err
	}
	s.mu.Lock()
	refusal := s.heldBy
	refusal.RetryAfter = time.Until(s.heldUntil)
	s.mu.Unlock()
	if refusal.RetryAfter > longestWait {
		return &refusal
	}
	return Sleep(ctx, refusal.RetryAfter)
}

func (s *Service) send(ctx context.Context, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.config.Timeout, timeoutError(s.config.Timeout))
	defer cancel()
	address := s.config.URL + request.Path
	if len(request.Query) > 0 {
		address += "?" + request.Query.Encode()
	}
	req, err := http.NewRequestWithContext(ctx, request.Method, address, bytes.NewReader(request.Body))
	if err != nil {
		return Reply{}, fmt.Errorf("the address of %s, %q, is not a URL; correct it", s.config.Name, s.config.URL)
	}
	for _, header := range []http.Header{s.config.Header, request.Header} {
		for name, values := range header {
			req.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	response, err := s.network.Do(req)
	if err != nil {
		return Reply{}, Unreachable(s.config.Name, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return Reply{}, s.hold(refused(s.config.Name, req.Header, response))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, s.config.MaxBytes+1))
	if err != nil {
		return Reply{}, Unreachable(s.config.Name, err)
	}
	if int64(len(body)) > s.config.MaxBytes {
		return Reply{}, tooLarge(s.config.Name, "reply", s.config.MaxBytes)
	}
	date, _ := http.ParseTime(response.Header.Get("Date"))
	return Reply{Body: body, Date: date, service: s.config.Name}, nil
}

// hold makes every caller respect the pause that a refusal asks for.
func (s *Service) hold(refusal *StatusError) error {
	if refusal.RateLimited() {
		refusal.RetryAfter = cmp.Or(refusal.RetryAfter, s.config.Cooldown)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if until := time.Now().Add(refusal.RetryAfter); until.After(s.heldUntil) {
		s.heldUntil, s.heldBy = until, *refusal
	}
	return refusal
}

// A failed dial or a timeout is not retried: the caller wants to hear promptly that it is offline.
func worthRetrying(err error) bool {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return (refusal.Status >= 500 || refusal.RateLimited()) && refusal.RetryAfter <= longestWait
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Op == "read"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return fmt.Sprintf("no reply within %v", time.Duration(e)) }

// Decode reads the reply as JSON.
func (r Reply) Decode(result any) error {
	if isPage(r.Body) {
		return fmt.Errorf("%s sent %s in place of data; it may be down, or this network may need a sign-in",
			r.service, describePage(r.Body))
	}
	if err := json.Unmarshal(r.Body, result); err != nil {
		return Unreadable(r.service, err)
	}
	return nil
}

// Backoff returns pauses that double from first up to longest, with jitter.
func Backoff(first, longest time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval: first, MaxInterval: longest, Multiplier: 2, RandomizationFactor: 0.25,
	}
}

// Sleep waits, and returns early with an error if ctx ends.
func Sleep(ctx context.Context, pause time.Duration) error {
	if pause <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err()
}
