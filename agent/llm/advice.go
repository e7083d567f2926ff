package llm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"wick/internal/transport"
)

const checkAddress = "check the server's address in Settings"

func (e *Error) Error() string {
	name := cmp.Or(e.server.Name, "The model server")
	if e.problem == unreachable {
		return e.explainUnreachable(name)
	}
	cause, step := e.explain()
	if said := strings.TrimRight(e.Message, ". "); said != "" {
		cause += " (" + said + ")"
	}
	return name + " " + cause + "; " + step
}

// explain returns what the server did, and what the user can do about it.
func (e *Error) explain() (cause, step string) {
	switch e.problem {
	case noKey:
		return "needs an API key", e.keyStep("add one")
	case wrongKey:
		return "rejected the API key", e.keyStep("enter a valid one")
	case garbledKey:
		return "cannot use an API key that holds a line break or control character", e.keyStep("enter it again")
	case noBalance:
		return "says the balance or the key's limit is used up", "add credit or raise the limit, then try again"
	case rateLimited:
		return "hit a rate limit", e.retryStep() + " or choose another model"
	case serverFault:
		return e.fault(), e.retryStep() + " or choose another model"
	case noModel:
		return "needs the name of a model", "choose one in Settings"
	case unknownModel:
		return "does not offer " + e.modelName(), "choose another model in Settings"
	case noTools:
		return "cannot use tools with " + e.modelName(), "choose a model that supports tools in Settings"
	case noVision:
		return "cannot show pictures to " + e.modelName(), "remove the picture, or choose a model that sees in Settings"
	case noSignIn:
		return "has no sign-in that Wick can start", "paste a key in Settings instead"
	case unfinishedSignIn:
		return "did not finish the sign-in", "try again, or paste a key in Settings"
	case staleSignIn:
		return "did not accept the sign-in, which may have expired", "sign in again"
	case overflow:
		return "says the conversation is too long for " + e.modelName(),
			"start a new chat or " + cmp.Or(e.server.contextAdvice, "choose a model with a larger context")
	case forbidden:
		return "did not allow the request", "reword it, check the key's permissions or choose another model"
	case badAddress:
		return "has no valid address", "enter one like http://localhost:8000/v1 in Settings"
	case wrongPath:
		return fmt.Sprintf("has no model API at this address, HTTP %d", e.Status), checkAddress + ", which usually ends in /v1"
	case webPage:
		cause = fmt.Sprintf("sent a web page instead of a reply, HTTP %d", e.Status)
		if e.transient() {
			return cause, "it may be down, so " + e.retryStep()
		}
		return cause, checkAddress + ", and whether this network wants a sign-in"
	case unsendable:
		return "was not asked, as the request could not be built", "start a new chat"
	case silent:
		return "sent nothing for " + spoken(e.idleLimit), "try again or choose a faster model"
	case cutOff:
		return "cut off its reply before the end", "try again"
	case malformed:
		return "sent a reply that Wick cannot read", "try again, and " + checkAddress + " if it keeps happening"
	case tooLarge:
		return "sent a reply that is too large", "ask for less or choose another model"
	default:
		if e.Status == http.StatusOK {
			return e.fault(), "try again or choose another model"
		}
		return fmt.Sprintf("refused the request, HTTP %d", e.Status), "start a new chat or choose another model"
	}
}

func (e *Error) explainUnreachable(name string) string {
	address, err := url.Parse(e.server.BaseURL)
	dial, isNetwork := errors.AsType[*net.OpError](e.cause)
	if err == nil && isNetwork && dial.Op == "dial" && transport.IsLoopback(address.Hostname()) {
		return fmt.Sprintf("%s is not running at %s; %s, or %s",
			name, address.Host, cmp.Or(e.server.startAdvice, "start it"), checkAddress)
	}
	cause := errors.New(e.Message) // scrubbed, unlike the original
	if errors.Is(e.cause, transport.ErrOffline) {
		cause = transport.ErrOffline
	}
	return transport.Unreachable(name, cause).Error()
}

func (e *Error) fault() string {
	if e.Status == http.StatusOK {
		return "failed while answering"
	}
	return fmt.Sprintf("is having trouble, HTTP %d", e.Status)
}

func (e *Error) keyStep(action string) string {
	if e.server.KeyName == "" {
		return "connect to it as a custom server in Settings, which takes a key"
	}
	return fmt.Sprintf(`%s in Settings or with "wick key set %s"`, action, e.server.KeyName)
}

func (e *Error) retryStep() string {
	if e.RetryAfter == 0 {
		return "try again shortly"
	}
	return "try again in " + spoken(e.RetryAfter)
}

func (e *Error) modelName() string {
	if e.model == "" {
		return "the model"
	}
	return fmt.Sprintf("the model %q", e.model)
}

// spoken rounds up, so that whoever waits that long has waited long enough.
func spoken(d time.Duration) string {
	switch {
	case d >= 2*time.Hour:
		return count(int(math.Ceil(d.Hours())), "hour")
	case d >= 2*time.Minute:
		return count(int(math.Ceil(d.Minutes())), "minute")
	}
	return count(int(math.Ceil(d.Seconds())), "second")
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
