// Package shareddata finds the third-party recordings that some tests read.
// They belong to others, so they live beside the checkout and not in it.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a recording or folder of recordings. Where it is
// absent the test is skipped, or fails if CI is "true".
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(source), "..", "..", "..", "shared", "data")
	path := filepath.Join(root, filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("third-party recordings are required in CI: %v", err)
		}
		t.Skipf("third-party recordings are not beside this checkout: %v", err)
	}
	return path
}

// Read returns the content of a recording, with the same rules as Path.
func Read(t testing.TB, elements ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(Path(t, elements...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}
