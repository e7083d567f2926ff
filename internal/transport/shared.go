package transport

import "golang.org/x/time/rate"

// Shared is Service, except that all callers with the same name and URL get the
// first one's client, and so keep to one rate limit between them.
func (n *Network) Shared(config Config) *Service {
	service, _ := n.shared.LoadOrStore([2]string{config.Name, config.URL}, n.Service(config))
	return service.(*Service)
}

// Unlimit lifts the rate limit, for a test whose loopback server needs no sparing.
func (s *Service) Unlimit() { s.limiter.SetLimit(rate.Inf) }
