package transport

import (
	"net/http"
	"strings"
)

// Hidden stands in for a secret.
const Hidden = "[hidden]"

// Hide takes secrets out of a server's text, which would carry them to the screen, the log and the model.
func Hide(text string, secrets ...string) string {
	// Anything shorter is a placeholder, and hiding it would shred the message.
	const shortest = 4
	for _, secret := range secrets {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, Hidden)
		}
	}
	return text
}

// keysIn returns the values of the headers that are named as credentials are.
func keysIn(header http.Header) (keys []string) {
	for name, values := range header {
		for _, word := range []string{"key", "secret", "token", "authorization", "cookie"} {
			if strings.Contains(strings.ToLower(name), word) {
				for _, value := range values {
					keys = append(keys, strings.TrimPrefix(value, "Bearer "))
				}
			}
		}
	}
	return keys
}
