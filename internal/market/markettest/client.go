package markettest

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// Client is one open stream, with the channels that it has subscribed to.
type Client struct {
	conn    *websocket.Conn
	writing sync.Mutex

	mu       sync.Mutex
	channels map[string]bool
}

// Set subscribes to channels, or unsubscribes.
func (c *Client) Set(subscribed bool, channels ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, channel := range channels {
		if c.channels[channel] = true; !subscribed {
			delete(c.channels, channel)
		}
	}
}

// Has reports whether the client has subscribed to a channel.
func (c *Client) Has(channel string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.channels[channel]
}

// Channels lists the subscriptions, sorted.
func (c *Client) Channels() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.channels))
}

// Send writes a message as JSON.
func (c *Client) Send(message any) {
	frame, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	c.SendRaw(frame)
}

// SendRaw writes a frame. One to a client that has left is lost, as on a real venue.
func (c *Client) SendRaw(frame []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.conn.WriteMessage(websocket.TextMessage, frame)
}

// hangUp ends the stream in order, so that the client first reads all that was sent.
func (c *Client) hangUp() {
	_ = c.conn.WriteControl(websocket.CloseMessage, nil, time.Now().Add(patience))
}
