// Package llmtest runs an OpenAI-compatible server on loopback that gives scripted replies.
package llmtest

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// GET /models lists Model, which sees pictures, and TextModel, which does not. Chat requests may name any.
const (
	Model     = "test/model"
	TextModel = "test/text-only"
)

// Server answers each chat request with the next scripted response. A request
// with none left fails the test. Its methods are safe for concurrent use.
type Server struct {
	// URL is the base URL, ending in /api/v1.
	URL string

	t        testing.TB
	stopping chan struct{}

	mu         sync.Mutex
	key        string
	script     []Response
	requests   []Request
	challenges map[string]string // of the sign-ins under way, by code
}

// Request is a chat request as the server received it.
type Request struct {
	Authorization string // the whole header
	Model         string
	Messages      []Message
	Tools         []Tool
	Header        http.Header
	Body          []byte
}

// Message is one message of a request.
type Message struct {
	Role       string
	Content    string
	Images     [][]byte
	ToolCalls  []Call
	ToolCallID string
}

// Call is a tool call. In a response, an empty ID is filled in with a unique one.
type Call struct{ ID, Name, Arguments string }

// Tool is a tool that a request offers.
type Tool struct {
	Name, Description string
	Parameters        json.RawMessage
}

// Last returns the final message of the request.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// New starts a server that stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{t: t, stopping: make(chan struct{}), challenges: map[string]string{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/v1/chat/completions", s.chat)
	routes.HandleFunc("GET /auth", s.approve)
	routes.HandleFunc("POST /api/v1/auth/keys", s.issueKey)
	routes.HandleFunc("GET /api/v1/key", s.lookup(`{"data":{"label":"test","usage":1.25,"limit":10,"limit_remaining":8.75,"is_free_tier":false}}`))
	routes.HandleFunc("GET /api/v1/models", s.lookup(`{"data":[{"id":"`+Model+`","name":"Test model","context_length":128000,
		"pricing":{"prompt":"0.00000025","completion":"0.000001"},"supported_parameters":["tools"],
		"architecture":{"input_modalities":["text","image"]}},
		{"id":"`+TextModel+`","architecture":{"input_modalities":["text"]}}]}`))
	server := httptest.NewServer(routes)
	s.URL = server.URL + "/api/v1"
	t.Cleanup(func() {
		close(s.stopping)
		server.Close()
	})
	return s
}

// Reply adds responses to the script.
func (s *Server) Reply(responses ...Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, responses...)
}

// RequireKey makes the server answer 401, without using the script, to any other key.
func (s *Server) RequireKey(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key = key
}

// Requests returns the chat requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client gave up
	}
	request, err := decode(r.Header, body)
	if err != nil {
		s.t.Errorf("llmtest: unreadable request: %v", err)
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	number := len(s.requests)
	s.mu.Unlock()

	if s.authorize(w, r) {
		s.next(number).write(&turn{w: w, request: request, number: number, gone: r.Context().Done(), stopping: s.stopping})
	}
}

func (s *Server) next(number int) Response {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.script) == 0 {
		s.t.Errorf("llmtest: no response is scripted for request %d", number)
		return Error(http.StatusBadRequest, "no response is scripted")
	}
	response := s.script[0]
	if s.script[0].repeats--; s.script[0].repeats < 0 {
		s.script = s.script[1:]
	}
	return response
}

func (s *Server) lookup(reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.authorize(w, r) {
			writeBody(w, http.StatusOK, "application/json", reply)
		}
	}
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) bool {
	s.mu.Lock()
	key := s.key
	s.mu.Unlock()
	if key != "" && r.Header.Get("Authorization") != "Bearer "+key {
		writeError(w, http.StatusUnauthorized, "User not found.")
		return false
	}
	return true
}

func decode(header http.Header, body []byte) (Request, error) {
	var wire struct {
		Model    string
		Tools    []struct{ Function Tool }
		Messages []struct {
			Role       string
			Content    content
			ToolCallID string `json:"tool_call_id"`
			ToolCalls  []struct {
				ID       string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{Authorization: header.Get("Authorization"), Model: wire.Model, Header: header.Clone(), Body: body}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Function)
	}
	for _, sent := range wire.Messages {
		message := Message{Role: sent.Role, Content: sent.Content.text, Images: sent.Content.images, ToolCallID: sent.ToolCallID}
		for _, call := range sent.ToolCalls {
			message.ToolCalls = append(message.ToolCalls, Call{call.ID, call.Function.Name, call.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}

// content is a string, or a list of text and image parts.
type content struct {
	text   string
	images [][]byte
}

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.text) == nil {
		return nil
	}
	var parts []struct {
		Text  string
		Image *struct{ URL string } `json:"image_url"`
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		c.text += part.Text
		if part.Image != nil {
			image, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(part.Image.URL, "data:image/png;base64,"))
			if err != nil {
				return err
			}
			c.images = append(c.images, image)
		}
	}
	return nil
}
