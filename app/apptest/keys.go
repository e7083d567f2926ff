package apptest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"wick/internal/store"
)

// Intercept stands before the server that an environment variable names. A request for which choose gives no handler is passed on.
func Intercept(t testing.TB, variable string, choose func(*http.Request) http.HandlerFunc) {
	target, err := url.Parse(os.Getenv(variable))
	Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // the client gave up
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler := choose(r); handler != nil {
			handler(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv(variable, server.URL)
}

// Echo refuses a request with a status, and quotes its keys in the error, as a careless server might.
func Echo(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		quoted := fmt.Sprint(r.Header.Values("Authorization"), r.Header.Values("X-Finnhub-Token"), r.Header.Values("X-MBX-APIKEY"),
			r.Header.Values("APCA-API-KEY-ID"), r.Header.Values("APCA-API-SECRET-KEY"))
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"code":-2014,"msg":%[1]q,"message":%[1]q,"error":{"message":%[1]q}}`, "echoed "+quoted) // the client may have left
	}
}

// Stored returns everything that is kept in a data folder, by where it is: each file, each
// file in a backup of the folder, and the receipts, which the database holds compressed.
func Stored(t testing.TB, folder string) map[string][]byte {
	t.Helper()
	var backup bytes.Buffer
	Must(t, store.Backup(t.Context(), folder, &backup))
	archive, err := zip.NewReader(bytes.NewReader(backup.Bytes()), int64(backup.Len()))
	Must(t, err)
	stored := map[string][]byte{"the receipts": receipts(t, folder)}
	for place, files := range map[string]fs.FS{"the folder's ": os.DirFS(folder), "the backup's ": archive} {
		Must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				stored[place+name], err = fs.ReadFile(files, name)
			}
			return err
		}))
	}
	return stored
}

func receipts(t testing.TB, folder string) []byte {
	db, err := sql.Open("sqlite", filepath.Join(folder, "wick.db"))
	Must(t, err)
	rows, err := db.Query(`SELECT receipt FROM turns WHERE receipt NOT NULL
		UNION ALL SELECT receipt FROM cycle_runs WHERE receipt NOT NULL UNION ALL SELECT recording FROM replays`)
	Must(t, err)
	var unpacked bytes.Buffer
	for rows.Next() {
		var packed []byte
		Must(t, rows.Scan(&packed))
		unpacker, err := gzip.NewReader(bytes.NewReader(packed))
		Must(t, err)
		_, err = io.Copy(&unpacked, unpacker)
		Must(t, err)
	}
	Must(t, errors.Join(rows.Err(), db.Close()))
	return unpacked.Bytes()
}

// NoneStored fails the test if any of the keys is anywhere in what Stored returns.
func NoneStored(t testing.TB, folder string, keys ...string) {
	t.Helper()
	for place, content := range Stored(t, folder) {
		for _, key := range keys {
			if at := bytes.Index(content, []byte(key)); at >= 0 {
				t.Errorf("a key is in %s: %q", place, content[max(0, at-120):at+len(key)])
			}
		}
	}
}
