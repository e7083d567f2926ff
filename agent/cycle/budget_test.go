package cycle_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/shopspring/decimal"

	"wick/agent/cycle"
	"wick/agent/llm"
	"wick/app/apptest"
)

// The model costs twelve times what the settings say, counts a token for each byte, and always writes as much as it may.
func TestADearModelCannotOverrunTheBudget(t *testing.T) {
	price := llm.Price{Prompt: 30, Completion: 120}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /models", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"data":[{"id":"dear/model","pricing":{"prompt":"0.00003","completion":"0.00012"}}]}`)
	})
	routes.HandleFunc("POST /chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			MaxTokens int `json:"max_tokens"`
			Provider  struct {
				MaxPrice llm.Price `json:"max_price"`
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&asked); err != nil || asked.Provider.MaxPrice != (llm.Price{Prompt: 60, Completion: 240}) {
			t.Errorf("the request bounds the price at %v (%v)", asked.Provider.MaxPrice, err)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":"Wait."},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"cost":%f}}`,
			(float64(r.ContentLength)*price.Prompt+float64(asked.MaxTokens)*price.Completion)/1e6)
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	desk := deskWith(t, file("daily_budget_usd = 1", hourly))
	t.Setenv("WICK_OPENROUTER_URL", server.URL)
	t.Setenv("OPENROUTER_MAIN_MODEL", "dear/model:nitro")
	apptest.Equal(t, "the first run", once(t, desk).Ended, cycle.Answer)
	contains(t, once(t, desk).Outcome, "budget is used up")
	if spent := status(desk).SpentToday; spent.GreaterThan(decimal.NewFromInt(1)) || !spent.IsPositive() {
		t.Errorf("it spent %s of 1", spent)
	}
}
