package examples_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"wick/agent"
)

func Example_withTools() {
	client, err := agent.New(agent.Config{Symbol: "demo:ALPHA", Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	answer, err := client.WithTools(context.Background(), "What is the price?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Model, "called", answer.Calls[0].Name)
	// Output: deepseek/deepseek-v3.2 called get_ticker
}

func Example_options() {
	type holdingArgs struct {
		Symbol string `json:"symbol" jsonschema:"such as AAPL"`
	}
	holding := agent.NewTool("get_holding", "How many shares I hold.",
		func(_ context.Context, args holdingArgs) (map[string]int, error) {
			return map[string]int{args.Symbol: 12}, nil
		})

	client, err := agent.New(agent.Config{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	answer, err := client.WithTools(context.Background(), "How much Apple do I hold?",
		agent.Model("qwen/qwen3-32b"), agent.System("Answer in one line."), agent.Rounds(2),
		agent.Whitelist("search_symbols"), agent.ExtraTools(holding))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Model, answer.Calls[0].Result)
	// Output: qwen/qwen3-32b {"AAPL":12}
}

func Example_simple() {
	settings := agent.DefaultSettings
	settings.DailyCapUSD = 0.5
	client, err := agent.New(agent.Config{Settings: &settings, Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	answer, err := client.Simple(context.Background(), "Is 20% in each of five stocks balanced?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Model, answer.Text, answer.Cost.USD)
	// Output: openai/gpt-oss-120b It depends. 0.001
}

func Example_simpleWithFallback() {
	client, err := agent.New(agent.Config{Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	verdict := agent.Check(func(reply string) error {
		if !strings.HasPrefix(reply, "YES") && !strings.HasPrefix(reply, "NO") {
			return errors.New("it gave no verdict")
		}
		return nil
	})
	answer, err := client.SimpleWithFallback(context.Background(), "Is 20% in each of five stocks balanced? Begin with YES or NO.", verdict)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Model, answer.Text)
	// Output: deepseek/deepseek-v3.2 YES, no holding dominates.
}
