package binance

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"wick/internal/trading/broker"
	"wick/internal/transport"
)

const (
	codeUnexpectedReply = -1006
	codeBackendTimeout  = -1007
	codeBadTimestamp    = -1021
	codeCancelRefused   = -2011
	codeNoSuchOrder     = -2013
)

func codeOf(err error) int {
	var body struct{ Code int }
	if status, ok := errors.AsType[*transport.StatusError](err); ok {
		_ = json.Unmarshal(status.Body, &body) // a page from a firewall has no code
	}
	return body.Code
}

// signer sends signed requests.
type signer struct {
	config broker.Config
	rest   *transport.Service
	// ahead is how far Binance's clock runs before this computer's, in milliseconds.
	ahead atomic.Int64
}

func sign(secret, payload string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(payload))
	return hex.EncodeToString(mac.Sum(nil))
}

// call repeats a request once if its timestamp was refused, which Binance checks before it acts.
func (s *signer) call(ctx context.Context, method, endpoint string, query url.Values, weight int, result any) error {
	err := s.send(ctx, method, endpoint, query, weight, result)
	if codeOf(err) != codeBadTimestamp {
		return err
	}
	var clock struct{ ServerTime int64 }
	if s.rest.JSON(ctx, transport.Request{Path: "/api/v3/time"}, &clock) != nil || clock.ServerTime == 0 {
		return err
	}
	s.ahead.Store(clock.ServerTime - time.Now().UnixMilli())
	return s.send(ctx, method, endpoint, query, weight, result)
}

func (s *signer) send(ctx context.Context, method, endpoint string, query url.Values, weight int, result any) error {
	key, secret, err := s.config.Keys(ctx)
	if err != nil {
		return err
	}
	query.Set("timestamp", strconv.FormatInt(time.Now().UnixMilli()+s.ahead.Load(), 10))
	// The query goes in the path, so that the bytes sent are the bytes signed.
	payload := query.Encode()
	return s.rest.JSON(ctx, transport.Request{
		Method: method, Path: "/api/v3/" + endpoint + "?" + payload + "&signature=" + sign(secret, payload),
		Header: http.Header{"X-MBX-APIKEY": {key}}, Cost: weight,
	}, result)
}
