package outside

import (
	"encoding/base64"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "wick/internal/seeded"
)

func TestASecretIsMaskedAsProgramsWriteItAndFiguresAreNot(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"ab/cd+ef gh=", "?k=ab/cd%2Bef%20gh%3D", "?k=[KEY]"},
		{"ab/cd+ef gh=", "?k=ab%2Fcd%2Bef%20gh%3D", "?k=[KEY]"},
		{`é&"pass`, `{"k": "\u00e9&\"pass"} {"k":"é&\"pass"}`, `{"k": "[KEY]"} {"k":"[KEY]"}`},
		{"pass \n", "bad pass", "bad [KEY]"},
		{"first line\r\nsecond line", "second line", "[KEY]"},
		{`first line\nsecond line`, "first line\nsecond line", "[KEY]\n[KEY]"},
		{"mcp?api_key=0123456789abcdef", "bad api_key 0123456789abcdef", "bad api_key [KEY]"},
		{"1234", "61234.5 12345 0.1234 1234.05", "61234.5 12345 0.1234 1234.05"},
		{"1234", "1234 U1234 1234.0 is 1234.", "[KEY] U[KEY] [KEY].0 is [KEY]."},
		{"123456789012", "991234567890129", "99[KEY]9"},
	} {
		if got := newMask(map[string]string{"KEY": c.secret}).text(c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secret, c.text, got, c.want)
		}
	}
}

func TestASecretIsMaskedInBasicAuthentication(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret, around := rapid.StringMatching(`[!-~]{8,40}`).Draw(t, "secret"), rapid.StringMatching(`[a-z:]{0,6}`)
		header := base64.StdEncoding.EncodeToString([]byte(around.Draw(t, "before") + secret + around.Draw(t, "after")))
		if masked := newMask(map[string]string{"KEY": secret}).text(header); !strings.Contains(masked, "[KEY]") {
			t.Fatal(masked)
		}
	})
}
