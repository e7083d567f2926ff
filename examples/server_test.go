package examples_test

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
)

// TestMain points the examples at a server that plays both models.
func TestMain(m *testing.M) {
	server := httptest.NewServer(http.HandlerFunc(play))
	defer server.Close()
	for name, value := range map[string]string{
		"WICK_OPENROUTER_URL": server.URL, "OPENROUTER_API_KEY": "example", "OPENROUTER_MAIN_MODEL": "", "OPENROUTER_CHEAP_MODEL": "",
	} {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

type object = map[string]any

func play(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct{ Role string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	call := func(name, arguments string) object {
		return object{"tool_calls": []object{{"id": "1", "function": object{"name": name, "arguments": arguments}}}}
	}
	message := object{"content": "YES, no holding dominates."}
	switch tools := request.Tools; {
	case request.Model == "openai/gpt-oss-120b":
		message = object{"content": "It depends."}
	case len(tools) == 0 || request.Messages[len(request.Messages)-1].Role == "tool":
	case len(tools) == 2 && tools[0].Function.Name == "search_symbols":
		message = call(tools[1].Function.Name, `{"symbol":"AAPL"}`)
	default:
		message = call("get_ticker", "{}")
	}
	w.Header().Set("Content-Type", "application/json")
	reply := object{"choices": []object{{"message": message, "finish_reason": "stop"}}, "usage": object{"cost": 0.001}}
	if err := json.NewEncoder(w).Encode(reply); err != nil {
		log.Print(err)
	}
}
