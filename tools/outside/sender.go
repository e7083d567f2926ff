package outside

import (
	"fmt"
	"net/http"

	"wick/internal/transport"
)

// sender sends a server's requests through Wick's network, with its headers.
type sender struct {
	network *transport.Network
	headers map[string]string
}

func (s sender) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range s.headers {
		request.Header.Set(name, value)
	}
	response, err := s.network.Do(request)
	switch {
	case err != nil:
		return nil, transport.Unreachable(request.URL.Host, err)
	case response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden:
		_ = response.Body.Close() // it is not read
		return nil, refusedError{request.URL.Host, response.Status}
	case request.Method == http.MethodPost:
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, nil
}

type refusedError struct{ host, status string }

func (e refusedError) Error() string {
	return fmt.Sprintf("%s answered %s; give it a valid key in a header, since Wick cannot sign in with OAuth", e.host, e.status)
}
