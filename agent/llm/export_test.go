package llm

import "time"

// Hurry shortens the client's waits to what a test can afford.
func (c *Client) Hurry(firstWait, idleLimit time.Duration) *Client {
	c.firstWait, c.server.idleLimit = firstWait, idleLimit
	return c
}

// SignInWithin is SignIn with a time limit that a test can afford.
var SignInWithin = signInWithin
