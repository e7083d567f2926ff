package llm

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"wick/internal/excerpt"
	"wick/internal/transport"
)

// Error is a failed request. Its text is one line for the user that names the
// server, the cause and the next step. Neither that nor any field holds the key.
type Error struct {
	Status     int           // of the HTTP reply, so 200 for an error in mid-stream; 0 if the server reported none
	Code       string        // the server's own, such as "402" or "model_not_found"
	Type       string        // the server's category, such as "context_length_exceeded"
	Message    string        // the server's explanation
	RetryAfter time.Duration // how long the server asked to be left alone

	problem       problem
	hasRetryAfter bool // tells "at once" from "not stated"
	server        Server
	model         string
	idleLimit     time.Duration
	cause         error
}

type problem int

const (
	refused problem = iota // by the server, for a reason not listed here
	wrongKey
	noBalance
	rateLimited
	unknownModel
	noTools
	noVision
	staleSignIn
	overflow
	forbidden
	serverFault
	wrongPath
	webPage

	noKey
	noSignIn
	unfinishedSignIn
	garbledKey
	noModel
	badAddress
	unsendable
	unreachable
	silent
	cutOff
	malformed
	tooLarge
)

// KeyProblem reports whether the key is missing or was refused.
func (e *Error) KeyProblem() bool {
	return e.problem == wrongKey || e.problem == noKey || e.problem == garbledKey
}

// ContextOverflow reports whether the conversation is too long for the model.
func (e *Error) ContextOverflow() bool { return e.problem == overflow }

// ImagesRefused reports whether the model takes no images.
func (e *Error) ImagesRefused() bool { return e.problem == noVision }

// Unwrap returns the network's error, if that was the cause.
func (e *Error) Unwrap() error { return e.cause }

// transient reports whether the same request may succeed shortly.
func (e *Error) transient() bool {
	if e.problem == webPage {
		return e.Status >= http.StatusInternalServerError // a gateway's page for a server that is down
	}
	return e.problem == rateLimited || e.problem == serverFault
}

func (e *Error) mentions(phrases ...string) bool {
	said := strings.ToLower(e.Code + " " + e.Type + " " + e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

func causedBy(problem problem, cause error) *Error {
	// The URL can hold a password.
	if withURL, ok := errors.AsType[*url.Error](cause); ok {
		cause = withURL.Err
	}
	failure := &Error{problem: problem, cause: cause}
	if cause != nil {
		failure.Message = cause.Error()
	}
	return failure
}

func (c *Client) fail(problem problem, cause error) *Error {
	return c.sign(causedBy(problem, cause))
}

// sign makes an error fit to leave the package: it names the server and holds no secret.
func (c *Client) sign(failure *Error) *Error {
	failure.server = c.server
	failure.Code, failure.Type, failure.Message = c.scrub(failure.Code), c.scrub(failure.Type), c.scrub(failure.Message)
	return failure
}

const maxMessageRunes = 300

// Servers echo keys whole or half masked, and name the account.
var sensitive = regexp.MustCompile(`\bsk-[\w*.-]{5,}[\w*]|\buser_[A-Za-z0-9]{16,}|\\?"?user_id\\?"?\s*[:=]\s*\\?"?[\w-]+\\?"?`)

// scrub turns a server's text into one short line without secrets.
func (c *Client) scrub(text string) string {
	text = sensitive.ReplaceAllString(transport.Hide(text, c.key), transport.Hidden)
	return excerpt.Line(text, maxMessageRunes)
}
