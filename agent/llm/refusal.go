package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"

	"wick/internal/transport"
)

// errorBody covers the shapes in which servers explain a failure: the fields
// sit in "error" or at the top, and "error" can be a plain string.
type errorBody struct {
	Error    json.RawMessage `json:"error"`
	UserID   looseText       `json:"user_id"`
	Code     looseText       `json:"code"`
	Type     looseText       `json:"type"`
	Message  looseText       `json:"message"`
	Detail   looseText       `json:"detail"`
	Metadata struct {
		Raw       looseText `json:"raw"`
		ErrorType looseText `json:"error_type"`
	} `json:"metadata"`
	Availability struct {
		RetryAfter looseText `json:"retry_after"`
	} `json:"availability"`
}

// decodeErrorBody takes what it can. A field of an unexpected type is left empty.
func decodeErrorBody(content []byte) errorBody {
	var list []json.RawMessage
	if json.Unmarshal(content, &list) == nil && len(list) > 0 {
		content = list[0] // Gemini
	}
	var body errorBody
	if !bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		_ = body.Message.UnmarshalJSON(content)
		return body
	}
	_ = json.Unmarshal(content, &body)
	if json.Unmarshal(body.Error, (*string)(&body.Message)) != nil {
		_ = json.Unmarshal(bytes.Clone(body.Error), &body)
	}
	return body
}

// errorIn returns the error that a JSON reply with status 200 holds, if any.
func errorIn(content []byte) *Error {
	if !present(decodeErrorBody(content).Error) {
		return nil
	}
	return parseError(http.StatusOK, content)
}

func parseError(status int, content []byte) *Error {
	body := decodeErrorBody(content)
	message := string(cmp.Or(body.Message, body.Detail))
	// OpenRouter wraps its provider's error, which is often JSON again.
	if raw := decodeErrorBody([]byte(body.Metadata.Raw)).Message; raw != "" {
		if message == "" || message == "Provider returned error" {
			message = string(raw)
		} else {
			message += ": " + string(raw)
		}
	}
	failure := &Error{
		Status:  status,
		Code:    string(body.Code),
		Type:    string(cmp.Or(body.Metadata.ErrorType, body.Type)),
		Message: transport.Hide(message, string(body.UserID)),
	}
	failure.problem = classify(failure)
	failure.setRetryAfter(http.Header{"Retry-After": {string(body.Availability.RetryAfter)}})
	return failure
}

func statusError(response *http.Response, content []byte) *Error {
	failure := &Error{Status: response.StatusCode, problem: webPage}
	isRedirect := response.StatusCode/100 == 3
	if isRedirect || !bytes.HasPrefix(bytes.TrimSpace(content), []byte("<")) {
		failure = parseError(response.StatusCode, content)
	} else if problem := classify(failure); problem == rateLimited {
		failure.problem = problem
	}
	failure.setRetryAfter(response.Header)
	return failure
}

func (e *Error) setRetryAfter(header http.Header) {
	if wait, stated := transport.RetryAfter(header); stated {
		e.RetryAfter, e.hasRetryAfter = wait, true
	}
}

var (
	overflowWords = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|maximum number of tokens`)
	noVisionWords = regexp.MustCompile(`(?i)(support|for) (image input|images|vision)|image( input|s)? (is|are) not supported|image_url.*(only supported|expected)|not a multimodal`)
	noModelWords  = regexp.MustCompile(`(?i)not a valid model|(invalid|unknown) model|no endpoints found for|no models loaded|model.*(not[ _]found|does not exist)`)
)

// classify goes by the server's words first, as servers disagree on statuses.
func classify(e *Error) problem {
	status := e.Status
	if code, err := strconv.Atoi(e.Code); err == nil && status == http.StatusOK {
		status = code
	}
	said := e.Code + " " + e.Type + " " + e.Message
	switch {
	case status == http.StatusUnauthorized, e.mentions("invalid_api_key", "api key not valid", "pass a valid api key"):
		return wrongKey
	case status == http.StatusPaymentRequired, e.mentions("insufficient_quota", "credit balance is too low"):
		return noBalance
	case status == http.StatusTooManyRequests, e.mentions("rate_limit_exceeded"):
		return rateLimited
	case status == http.StatusRequestEntityTooLarge, overflowWords.MatchString(said):
		return overflow
	case noVisionWords.MatchString(said):
		return noVision
	case e.mentions("support tool", "handle the requested parameters"):
		return noTools
	case status == http.StatusRequestTimeout, status/100 == 5:
		return serverFault
	case noModelWords.MatchString(said), status == http.StatusNotFound && e.mentions("model", "endpoints"):
		return unknownModel
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status/100 == 3:
		return wrongPath
	case status == http.StatusForbidden:
		return forbidden
	}
	return refused
}
