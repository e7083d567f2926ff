package yahoo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"wick/internal/research"
	"wick/internal/transport"
)

// session makes the requests that need Yahoo's cookie and the crumb that goes with it.
type session struct {
	network   *transport.Network
	config    transport.Config
	cookieURL string
	// Yahoo often answers these requests alone with a rate limit, which must not pause prices.
	service *transport.Service

	mu      sync.Mutex
	current pass
}

type pass struct{ cookie, crumb string }

func newSession(network *transport.Network, config transport.Config) *session {
	config.Rate, config.Burst = 1, 10
	return &session{
		network: network, config: config, service: network.Service(config),
		cookieURL: transport.BaseURL("yahoo_cookie", transport.BaseURL("yahoo", "https://fc.yahoo.com")),
	}
}

// get decodes a reply into result. It renews a refused pass once.
func (s *session) get(ctx context.Context, path string, query url.Values, result any) error {
	var refused pass
	for attempt := 1; ; attempt++ {
		p, err := s.passOtherThan(ctx, refused)
		if err != nil {
			return err
		}
		query.Set("crumb", p.crumb)
		err = s.service.JSON(ctx, transport.Request{Path: path, Query: query, Header: http.Header{"Cookie": {p.cookie}}}, result)
		if !research.Denied(err) {
			return err
		}
		if refused = p; attempt == 2 {
			return s.noSession()
		}
	}
}

// A refusal or a consent page can come with status 200, so a crumb is also known by its shape.
var crumbShape = regexp.MustCompile(`^[^\s<>{}]{1,64}$`)

func (s *session) passOtherThan(ctx context.Context, refused pass) (pass, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != refused && s.current != (pass{}) {
		return s.current, nil
	}
	cookie, err := s.cookie(ctx)
	if err != nil {
		return pass{}, err
	}
	reply, err := s.service.Do(ctx, transport.Request{Path: "/v1/test/getcrumb", Header: http.Header{"Cookie": {cookie}}})
	crumb := strings.TrimSpace(string(reply.Body))
	if research.Denied(err) || err == nil && !crumbShape.MatchString(crumb) {
		err = s.noSession()
	}
	if err != nil {
		return pass{}, err
	}
	s.current = pass{cookie, crumb}
	return s.current, nil
}

// cookie asks the host that sets one, whatever status it answers with.
func (s *session) cookie(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.cookieURL, nil)
	if err != nil {
		return "", fmt.Errorf("the cookie address of %s, %q, is not a URL; correct it", s.config.Name, s.cookieURL)
	}
	request.Header = s.config.Header.Clone()
	response, err := s.network.Do(request)
	if err != nil {
		// Not wrapped: ad blockers stop this host alone, so the rest of Yahoo must not count as unreachable.
		return "", errors.New(transport.Unreachable(s.config.Name, err).Error())
	}
	defer func() { _ = response.Body.Close() }()
	var pairs []string
	for _, cookie := range response.Cookies() {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; "), nil
}

func (s *session) noSession() error {
	return fmt.Errorf("%s gave no session for company data, as happens in some regions; a free Finnhub key is more dependable", s.config.Name)
}
