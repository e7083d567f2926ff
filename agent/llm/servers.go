package llm

import "time"

// Server is a kind of model server. Copy one from Servers and change BaseURL
// to reach it at another address.
type Server struct {
	ID       string
	Name     string
	BaseURL  string
	KeyName  string // the secret that holds its key; empty if it takes none
	NeedsKey bool

	router         bool          // takes OpenRouter's own fields, and has its /key and sign-in
	completionCap  bool          // wants max_completion_tokens in place of max_tokens
	askForParallel bool          // makes one call a turn unless asked for more
	idleLimit      time.Duration // 0 means defaultIdleLimit
	startAdvice    string        // how to start it on this computer
	contextAdvice  string        // how to give a model more context
}

const (
	// Reasoning models can think for minutes without sending a byte.
	defaultIdleLimit = 5 * time.Minute
	// OpenRouter sends keep-alive comments, so its silence means trouble sooner.
	routerIdleLimit = 2 * time.Minute
	// A local server first loads the model, then reads the prompt, perhaps without a GPU.
	localIdleLimit = 10 * time.Minute
)

// Servers lists the supported servers, the default first.
var Servers = []Server{
	{
		ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1",
		KeyName: "OPENROUTER_API_KEY", NeedsKey: true,
		// It documents max_completion_tokens, but most of its providers list only
		// max_tokens, so with require_parameters the other would rule them out.
		router: true, idleLimit: routerIdleLimit,
	},
	{
		ID: "openai", Name: "OpenAI", BaseURL: "https://api.openai.com/v1",
		KeyName: "OPENAI_API_KEY", NeedsKey: true,
		completionCap: true,
	},
	{
		ID: "ollama", Name: "Ollama", BaseURL: "http://localhost:11434/v1",
		idleLimit:     localIdleLimit,
		startAdvice:   `start it with "ollama serve"`,
		contextAdvice: "start Ollama with OLLAMA_CONTEXT_LENGTH=32768",
	},
	{
		ID: "llamacpp", Name: "llama.cpp", BaseURL: "http://localhost:8080/v1",
		askForParallel: true, idleLimit: localIdleLimit,
		startAdvice:   "start llama-server",
		contextAdvice: "start llama-server with a larger --ctx-size",
	},
	{
		ID: "lmstudio", Name: "LM Studio", BaseURL: "http://localhost:1234/v1",
		idleLimit:     localIdleLimit,
		startAdvice:   "start its server in the Developer tab",
		contextAdvice: "load the model with a larger context length",
	},
	{ID: "custom", Name: "Custom server", KeyName: "MODEL_API_KEY", idleLimit: localIdleLimit},
}

// CanSignIn reports whether SignIn can get a key for the server.
func (s Server) CanSignIn() bool { return s.router }

// FindServer returns the entry of Servers with the given id.
func FindServer(id string) (Server, bool) {
	for _, server := range Servers {
		if server.ID == id {
			return server, true
		}
	}
	return Server{}, false
}
