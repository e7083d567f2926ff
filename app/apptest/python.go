package apptest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"wick/app"
)

// InProject returns the path of a file in the checkout.
func InProject(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(here, "..", "..", "..", name)
}

// Python returns the interpreter that "make test" sets up, which has httpx and pandas. Without it the test is skipped, or fails if CI=true.
func Python(t testing.TB) string {
	t.Helper()
	python := InProject("bin/venv-test/bin/python")
	if _, err := os.Stat(python); err != nil && os.Getenv("CI") == "true" && runtime.GOOS == "linux" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("run make test once, which sets up Python in bin/")
	}
	return python
}

// UsePython has the desk's Python tools run on that interpreter.
func (d *Desk) UsePython() *Desk {
	python := Python(d.t)
	d.Configure(func(settings *app.Settings) { settings.Python = python })
	return d
}

// FundingKey is the secret that AddFundingTool gives its tool.
const FundingKey = "exchange-key-8Hq2+Zt/41"

// AddFundingTool installs the manual's Python tool, with a server on this computer as its exchange. BTCUSDT's mean rate is 0.0125%.
func (d *Desk) AddFundingTool() {
	exchange := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-MBX-APIKEY") != FundingKey || r.URL.Path != "/fapi/v1/fundingRate" || r.FormValue("symbol") != "BTCUSDT" {
			http.Error(w, "no", http.StatusBadRequest)
			return
		}
		_, _ = fmt.Fprint(w, `[{"fundingRate":"0.0001"},{"fundingRate":"-0.0002"},{"fundingRate":"0.0002"},{"fundingRate":"0.0004"}]`) // the tool would fail
	}))
	d.t.Cleanup(exchange.Close)
	for _, name := range []string{"funding.py", "tools.toml"} {
		content, err := os.ReadFile(InProject("examples/python/" + name))
		Must(d.t, err)
		d.Write("tools/"+name, strings.ReplaceAll(string(content), "https://fapi.binance.com", exchange.URL))
	}
	Must(d.t, d.UsePython().Secrets.Set(d.t.Context(), "EXCHANGE_API_KEY", "", FundingKey))
}
