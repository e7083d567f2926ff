package cli_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
)

// secret has no usual prefix, so only knowing it can hide it.
const secret = "plain0secret0value0123"

func wantNoSecretIn(t *testing.T, folder string) {
	t.Helper()
	files := os.DirFS(folder)
	must(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		if strings.Contains(string(content), secret) {
			t.Errorf("%s holds the key", path)
		}
		return err
	}))
}

func TestASavedKeyIsUsedButNeverShownOrWritten(t *testing.T) {
	folder, model := apptest.Isolate(t)
	t.Setenv("OPENROUTER_API_KEY", "")
	model.RequireKey(secret)
	succeedsWith(t, secret+"\r\n", "key", "set")
	out, _ := succeeds(t, "key", "list")
	apptest.Equal(t, "list", out, "OPENROUTER_API_KEY\tkeyring\t"+agent.HostOf(model.URL)+"\n")

	model.Reply(llmtest.Calls("", drawEMA), llmtest.Text("Hello."), llmtest.Error(400, "no use for "+secret))
	succeeds(t, "ask", "hello")
	lacks(t, fails(t, "no use for", "ask", "hello"), secret)
	wantNoSecretIn(t, folder)

	// Receipts are compressed, so they are read back.
	desk, err := app.Open(app.Options{Offline: true})
	must(t, err)
	must(t, desk.Own(t.Context(), agent.SessionOptions{}))
	chats, err := desk.Session.List(t.Context(), "")
	must(t, err)
	apptest.Equal(t, "chats", len(chats), 2)
	for _, chat := range chats {
		requests, err := desk.Session.Requests(t.Context(), chat.ID, 0)
		must(t, err)
		lacks(t, string(requests[len(requests)-1]), secret)
	}
	must(t, desk.Close())

	other := llmtest.New(t)
	t.Setenv("WICK_OPENROUTER_URL", other.URL)
	fails(t, agent.HostOf(model.URL), "ask", "hello")
	apptest.Equal(t, "requests to another host", len(other.Requests()), 0)

	succeeds(t, "key", "remove", "openrouter_api_key")
	_, messages := succeeds(t, "key", "list")
	contains(t, messages, "No key is saved")
}

func TestAKeyGivenAsAnArgumentIsNotEchoed(t *testing.T) {
	apptest.Isolate(t)
	lacks(t, strings.ToLower(fails(t, "only the key's name", "key", "set", "OPENROUTER_API_KEY", secret)), secret)
	fails(t, "empty", "key", "set")
}

func TestWithoutAKeyringNothingIsSavedAndTheEnvironmentWorks(t *testing.T) {
	folder, model := apptest.Isolate(t)
	keyring.MockInitWithError(errors.New("locked"))
	var messages strings.Builder
	apptest.Equal(t, "status", execute(t.Context(), secret, io.Discard, &messages, "key", "set"), 1)
	contains(t, messages.String(), "nothing was saved", "set OPENROUTER_API_KEY in the environment")

	t.Setenv("OPENROUTER_API_KEY", secret)
	model.Reply(llmtest.Text("Hello."))
	succeeds(t, "ask", "hello")
	wantNoSecretIn(t, folder)
}
