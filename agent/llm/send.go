package llm

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

const (
	maxReplyBytes = 64 << 20 // a stream spends some 300 bytes on each token
	maxEventBytes = 16 << 20
	maxErrorBytes = 64 << 10
)

var (
	errIdle     = errors.New("idle for too long")
	errTooLarge = errors.New("reply too large")
)

// replyBody is the body of a reply with status 200.
type replyBody struct {
	*bufio.Reader
	isJSON   bool // judged by content, since servers mislabel both JSON and streams
	isStream bool // by the server's own word
}

// send posts body to path, or gets path if body is nil, and lets read consume
// a successful reply. It gives up after idleLimit without a byte. Every error is an *Error.
func (c *Client) send(ctx context.Context, path string, body []byte, idleLimit time.Duration, read func(*replyBody) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := time.AfterFunc(idleLimit, func() { cancel(errIdle) })
	defer idle.Stop()

	err := c.roundTrip(ctx, path, body, func() { idle.Reset(idleLimit) }, read)
	if err == nil {
		return nil
	}
	failure, known := errors.AsType[*Error](err)
	switch {
	case errors.Is(context.Cause(ctx), errIdle) && (!known || failure.Status == 0):
		failure = &Error{problem: silent, idleLimit: idleLimit}
	case errors.Is(err, errTooLarge), errors.Is(err, bufio.ErrTooLong):
		failure = &Error{problem: tooLarge}
	case !known:
		failure = &Error{problem: cutOff, cause: err}
	}
	return c.sign(failure)
}

func (c *Client) roundTrip(ctx context.Context, path string, body []byte, onBytes func(), read func(*replyBody) error) error {
	request, err := c.newRequest(ctx, path, body)
	if err != nil {
		return err
	}
	response, err := c.network.Do(request)
	if err != nil {
		return causedBy(unreachable, err)
	}
	defer func() { _ = response.Body.Close() }()
	onBytes()

	reader := bufio.NewReader(&meteredReader{reader: response.Body, onBytes: onBytes})
	if response.StatusCode != http.StatusOK {
		// The status is worth reporting even if its explanation breaks off.
		explanation, _ := io.ReadAll(io.LimitReader(reader, maxErrorBytes))
		return statusError(response, explanation)
	}
	first := firstMark(reader)
	if first == '<' {
		return &Error{Status: http.StatusOK, problem: webPage}
	}
	return read(&replyBody{
		Reader:   reader,
		isJSON:   first == '{' || first == '[',
		isStream: strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"),
	})
}

func (c *Client) address() (base *url.URL, valid bool) {
	base, err := url.Parse(c.server.BaseURL)
	return base, err == nil && base.Host != "" && (base.Scheme == "http" || base.Scheme == "https")
}

func (c *Client) newRequest(ctx context.Context, path string, body []byte) (*http.Request, error) {
	base, valid := c.address()
	switch {
	case !valid:
		return nil, &Error{problem: badAddress}
	case c.key == "" && c.server.NeedsKey:
		return nil, &Error{problem: noKey}
	case strings.ContainsFunc(c.key, unicode.IsControl):
		return nil, &Error{problem: garbledKey}
	}
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, &Error{problem: badAddress}
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	return request, nil
}

// firstMark skips white space and a byte order mark, and returns the next character unread.
func firstMark(reader *bufio.Reader) rune {
	for {
		mark, _, err := reader.ReadRune()
		if err != nil {
			return 0
		}
		if !unicode.IsSpace(mark) && mark != '\uFEFF' {
			_ = reader.UnreadRune() // cannot fail straight after ReadRune
			return mark
		}
	}
}

// decode reads the body as one JSON value, unless that is an error object.
func (b *replyBody) decode(into any) error {
	content, err := io.ReadAll(b)
	if err != nil {
		return err
	}
	err = json.NewDecoder(bytes.NewReader(content)).Decode(into)
	if failure := errorIn(content); failure != nil {
		return failure
	}
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{problem: malformed, cause: err}
	}
	return err
}

// meteredReader reports progress and enforces the size cap.
type meteredReader struct {
	reader  io.Reader
	onBytes func()
	total   int
}

func (m *meteredReader) Read(buffer []byte) (int, error) {
	if m.total > maxReplyBytes {
		return 0, errTooLarge
	}
	n, err := m.reader.Read(buffer)
	if n > 0 {
		m.total += n
		m.onBytes()
	}
	return n, err
}
