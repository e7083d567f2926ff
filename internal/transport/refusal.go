package transport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"wick/internal/excerpt"
)

const (
	maxRefusalBytes = 64 << 10
	maxDetailRunes  = 200
	longestBan      = 3 * 24 * time.Hour
)

// StatusError is a service's refusal of a request or of a stream.
type StatusError struct {
	Service string
	Status  int
	// Detail is the service's own explanation, cut to one line.
	Detail string
	// Body is the start of the reply, for callers that read error codes.
	Body []byte
	// RetryAfter is how long the service wants to be left alone, or zero.
	RetryAfter time.Duration
}

// RateLimited reports whether too many requests were the cause. Binance bans with 418.
func (e *StatusError) RateLimited() bool {
	return e.Status == http.StatusTooManyRequests || e.Status == http.StatusTeapot
}

func (e *StatusError) Error() string {
	cause, next := "refused the request", ""
	switch {
	case e.RateLimited():
		cause, next = "is limiting requests", "; try again shortly"
	case e.Status == http.StatusUnavailableForLegalReasons:
		cause, next = "is not available in this region", "; use another source"
	case e.Status == http.StatusUnauthorized:
		cause, next = "wants a valid key", "; check the key"
	case e.Status == http.StatusForbidden:
		cause, next = "denied access", "; it may block this network or key"
	case e.Status >= 500:
		cause, next = "is having trouble", "; try again shortly"
	case e.Status/100 == 3:
		cause, next = "redirected to another server", "; this network may need a sign-in"
	}
	if e.RetryAfter > 0 {
		next = fmt.Sprintf("; try again in %v", max(time.Second, e.RetryAfter.Round(time.Second)))
	}
	detail := ""
	if e.Detail != "" {
		detail = ": " + e.Detail
	}
	return fmt.Sprintf("%s %s (HTTP %d%s)%s", e.Service, cause, e.Status, detail, next)
}

// Unreadable names the service whose reply broke its own format.
func Unreadable(service string, cause error) error {
	return fmt.Errorf("%s sent data that Wick cannot read (%w); try again, or use another source", service, cause)
}

func tooLarge(service, what string, limit int64) error {
	return fmt.Errorf("%s sent a %s larger than the limit of %d KB, so it was dropped", service, what, limit>>10)
}

// refused reads a refusal, and hides any key of the request's that it quotes.
func refused(service string, sent http.Header, response *http.Response) *StatusError {
	raw, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes))
	wait, _ := RetryAfter(response.Header)
	keys := keysIn(sent)
	body := []byte(Hide(string(raw), keys...))
	return &StatusError{
		Service: service, Status: response.StatusCode,
		Detail: explain(body, keys), Body: body, RetryAfter: wait,
	}
}

// RetryAfter returns how long a reply asks the client to wait, and whether it says so at all.
func RetryAfter(header http.Header) (wait time.Duration, stated bool) {
	var until time.Time
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longestBan.Seconds()) * float64(time.Second)), true
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		until = date
	} else if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil &&
		header.Get("X-RateLimit-Remaining") == "0" {
		until = time.Unix(reset, 0)
	} else {
		return 0, false
	}
	// The local clock may be wrong, so a moment is measured from the service's.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(0, until.Sub(now)), longestBan), true
}

func explain(body []byte, keys []string) string {
	var value any
	switch {
	case isPage(body):
		return describePage(body)
	case json.Unmarshal(body, &value) == nil:
		return oneLine(Hide(findMessage(value), keys...)) // JSON may have escaped one
	}
	return oneLine(string(body))
}

// findMessage looks through a JSON error for the field that services keep their explanation in.
func findMessage(value any) string {
	object, _ := value.(map[string]any)
	for _, name := range []string{"msg", "message", "description", "error"} {
		if text, ok := object[name].(string); ok {
			return text
		}
	}
	for _, inner := range object {
		if text := findMessage(inner); text != "" {
			return text
		}
	}
	return ""
}

var pageTitle = regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`)

func isPage(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) }

func describePage(body []byte) string {
	if title := pageTitle.FindSubmatch(body); title != nil {
		return fmt.Sprintf("a web page titled %q", oneLine(html.UnescapeString(string(title[1]))))
	}
	return "a web page"
}

// oneLine keeps a stranger's text short and free of control characters.
func oneLine(text string) string { return excerpt.Line(text, maxDetailRunes) }
