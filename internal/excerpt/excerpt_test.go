package excerpt

import "testing"

func TestExcerpts(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Clip("Zürich", 6), "Zürich"},
		{Clip("Zürich", 3), "Zü…"},
		{Clip("up and away", 4), "up…"},
		{Clip("東京", 1), "…"},
		{Line(" too\r\nmany\x1b  requests ", 40), "too many requests"},
		{Line("too\nmany requests", 10), "too many…"},
		{Printable("a\x1b[2J\u009b\u202eb\r\n\tc\xff"), "a[2Jb\n\tc\ufffd"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
