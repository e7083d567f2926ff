package llmtest

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// SignedInKey is the key that a sign-in yields, unless RequireKey has named another.
const SignedInKey = "sk-or-v1-signed-in"

// Browse plays a user who opens the sign-in page and approves. Pass it to llm.SignIn.
func Browse(page string) error {
	_, err := Visit(page)
	return err
}

// Visit gets a page on loopback, follows redirects, and returns the text that it ends on.
func Visit(page string) (string, error) {
	loopbackOnly := func(request *http.Request) (*url.URL, error) {
		if host := request.URL.Hostname(); host != "localhost" && host != "127.0.0.1" {
			return nil, fmt.Errorf("llmtest: %s is not on loopback", host)
		}
		return nil, nil
	}
	browser := http.Client{Transport: &http.Transport{Proxy: loopbackOnly, DisableKeepAlives: true}}
	response, err := browser.Get(page)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

// approve sends the browser straight back with a code.
func (s *Server) approve(w http.ResponseWriter, r *http.Request) {
	query, code := r.URL.Query(), rand.Text()
	if query.Get("code_challenge_method") != "S256" || query.Get("callback_url") == "" {
		s.t.Errorf("llmtest: incomplete sign-in: %s", r.URL)
		writeError(w, http.StatusBadRequest, "Invalid sign-in")
		return
	}
	s.mu.Lock()
	s.challenges[code] = query.Get("code_challenge")
	s.mu.Unlock()
	http.Redirect(w, r, query.Get("callback_url")+"?code="+code, http.StatusFound)
}

// issueKey takes each code once, and only with the verifier of its challenge.
func (s *Server) issueKey(w http.ResponseWriter, r *http.Request) {
	var sent map[string]string
	if json.NewDecoder(r.Body).Decode(&sent) != nil || sent["code_challenge_method"] != "S256" {
		writeError(w, http.StatusBadRequest, "Invalid code_challenge_method")
		return
	}
	s.mu.Lock()
	challenge, key := s.challenges[sent["code"]], cmp.Or(s.key, SignedInKey)
	delete(s.challenges, sent["code"])
	s.mu.Unlock()
	if sum := sha256.Sum256([]byte(sent["code_verifier"])); challenge != base64.RawURLEncoding.EncodeToString(sum[:]) {
		writeError(w, http.StatusForbidden, "Invalid code or code_verifier")
		return
	}
	writeBody(w, http.StatusOK, "application/json", fmt.Sprintf(`{"key":%q,"user_id":"someone"}`, key))
}
