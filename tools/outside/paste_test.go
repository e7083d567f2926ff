package outside

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestWhatIsPastedIsReadAndItsSecretsAreTakenOut(t *testing.T) {
	type pairs = map[string]string
	for text, want := range map[string]Server{
		`npx -y @scope/server-files "C:\My Files" --port=80`:                              {Command: "npx", Args: []string{"-y", "@scope/server-files", `C:\My Files`, "--port=80"}},
		`run --api-key hush --token=hush2 postgres://me:hush@db/x`:                        {Command: "run", Args: []string{"--api-key", "${MCP_S_API_KEY}", "--token=${MCP_S_TOKEN}", "${MCP_S_ARG}"}},
		`remote https://a.test/mcp --header "Authorization: Bearer hush"`:                 {Command: "remote", Args: []string{"https://a.test/mcp", "--header", "Authorization: Bearer ${MCP_S_AUTHORIZATION}"}},
		`https://a.test/mcp?apikey=hush`:                                                  {URL: "https://a.test/${MCP_S_KEY}"},
		`https://a.test/hush567890123456789012/sse`:                                       {URL: "https://a.test/${MCP_S_PATH}", SSE: true},
		`{"servers": {"s": {"type": "http", "url": "https://a.test/mcp"}}, "inputs": []}`: {URL: "https://a.test/mcp"},
		`{"command": "x", "env": {"DB_PASS": "hush", "USE_KEY": true, "PORT": 8080, "TOKEN": "${SAVED}"}}`: {
			Command: "x", Env: pairs{"DB_PASS": "${MCP_S_DB_PASS}", "USE_KEY": "true", "PORT": "8080", "TOKEN": "${SAVED}"}},
	} {
		added, err := ReadServers("s", text)
		if err != nil {
			t.Fatal(text, err)
		}
		if diff := cmp.Diff(fmt.Sprintf("%+v", want), fmt.Sprintf("%+v", added[0].Server)); diff != "" {
			t.Error(text, diff)
		}
		if whole := fmt.Sprint(added[0].Server.filled(added[0].Secrets)); strings.Count(whole, "hush") != strings.Count(text, "hush") {
			t.Errorf("%s came back as %s", text, whole)
		}
	}
}

func TestABadPasteSaysWhatIsWrongAndEchoesNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		" ": "give a command", "npx thing": "give the server a name", "{\n\"a\": {\"env\": hush}}": "line 2", `{"mcpServers": []}`: "not of the form",
		`{"mcpServers": {}}`: "holds no server", `{"a": {"args": ["hush"]}}`: "either a command or a url", `{"a": {"url": "ftp://hush"}}`: "not an address",
		`{"a": {"url": "https://me:hush@a.test"}}`: "Authorization header", `{"a": {"url": "http://a.test", "headers": {"X-Key": "hush"}}}`: "use https",
	} {
		if _, err := ReadServers("", text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestAMaskedResultIsJSONWithoutTheSecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret, around := rapid.StringMatching(`[a-z0-9"\\<é ]{6,20}`).Draw(t, "secret"), rapid.StringMatching(`[A-Z "]{0,5}`).Draw(t, "around")
		inner, _ := json.Marshal(secret)
		value := map[string]any{secret: []any{around + secret + around, string(inner)}}
		masked, err := json.Marshal(newMask(map[string]string{"KEY": secret, "PART": secret[:3]}).value(value))
		var decoded map[string][]string
		if err != nil || json.Unmarshal(masked, &decoded) != nil || len(decoded["[KEY]"]) != 2 {
			t.Fatalf("%s, %v", masked, err)
		}
		for _, text := range decoded["[KEY]"] {
			// Lower-case letters and digits come only from the secret.
			if !strings.Contains(text, "[KEY]") || strings.ContainsAny(text, "abcdefghijklmnopqrstuvwxyz0123456789é<") {
				t.Fatalf("%s", masked)
			}
		}
	})
}

func TestEveryToolGetsAUsableNameOfItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		taken, name := map[string]bool{"getticker": true}, rapid.OneOf(rapid.SampledFrom([]string{"getTicker", "a", "_", strings.Repeat("é.x", 40)}), rapid.String())
		for count := 2; count < 8; count++ {
			claimed := claim(taken, name.Draw(t, "source"), name.Draw(t, "function"))
			if len(taken) != count || len(claimed) > 64 || claimed != identifier(claimed) {
				t.Fatalf("%q among %v", claimed, taken)
			}
		}
	})
}
