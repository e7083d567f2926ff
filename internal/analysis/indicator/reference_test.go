package indicator

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

// values computes one output, named as "macd(12,26,9).signal", or the first if none is named.
func values(t testing.TB, column string, series *market.Series) []float64 {
	t.Helper()
	text, name, named := strings.Cut(column, ").")
	if named {
		text += ")"
	}
	spec := MustParse(text)
	for i, output := range spec.Definition().Outputs {
		if !named || output.Name == name {
			return flatten(Compute(spec, series)[i])
		}
	}
	t.Fatalf("%s has no output %q", spec, name)
	return nil
}

func flatten(c Column) []float64 { return append(c.Settled, c.Newest) }

// expectClose compares from bar from on, to a share of the largest wanted value. Gaps must coincide.
func expectClose(t testing.TB, name string, got, want []float64, from int, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || from >= len(want) {
		t.Fatalf("%s: got %d values, want %d, compared from %d", name, len(got), len(want), from)
	}
	largest := 0.0
	for _, value := range want[from:] {
		if math.Abs(value) > largest {
			largest = math.Abs(value)
		}
	}
	for i := from; i < len(want); i++ {
		if math.IsNaN(got[i]) != math.IsNaN(want[i]) || math.Abs(got[i]-want[i]) > tolerance*largest {
			t.Errorf("%s at bar %d = %v, want %v", name, i, got[i], want[i])
			return
		}
	}
}

func TestMatchesTradingView(t *testing.T) {
	for file, columns := range map[string]map[string]string{
		"accdist_pvi_pvt_wad_wvad": {"ad": "ta.accdist"},
		"bb":                       {"bb().basis": "ta.bb(close, 20, 2).base", "bb().upper": "ta.bb(close, 20, 2).upper", "bb().lower": "ta.bb(close, 20, 2).lower"},
		"cci_cmo_cog":              {"cci(20,close)": "ta.cci(close, 20)"},
		"dmi":                      {"adx(17,14)": "ta.dmi(17, 14).adx", "adx(17).plus_di": "ta.dmi(17, 14).dip", "adx(17).minus_di": "ta.dmi(17, 14).dim"},
		"iii_nvi_obv":              {"obv": "ta.obv"},
		"kc":                       {"kc().basis": "ta.kc(close, 20, 2).base", "kc().upper": "ta.kc(close, 20, 2).upper", "kc().lower": "ta.kc(close, 20, 2).lower"},
		"linreg":                   {"linreg(20)": "ta.linreg(close, 20, 0)"},
		"ma": {
			"sma(10)": "ta.sma(close, 10)", "sma(20,hl2)": "ta.sma(hl2, 20)", "sma(15,hlc3)": "ta.sma(hlc3, 15)",
			"ema(20)": "ta.ema(close, 20)", "ema(10,ohlc4)": "ta.ema(ohlc4, 10)", "wma(5)": "ta.wma(close, 5)", "wma(20)": "ta.wma(close, 20)",
			"hma(9)": "ta.hma(close, 9)", "hma(20)": "ta.hma(close, 20)", "vwma(20)": "ta.vwma(close, 20)",
		},
		"macd":          {"macd": "ta.macd(close, 12, 26, 9).macd", "macd().signal": "ta.macd(close, 12, 26, 9).signal", "macd().histogram": "ta.macd(close, 12, 26, 9).hist"},
		"mfi_rsi_stoch": {"mfi(14,close)": "ta.mfi(close, 14)", "rsi": "ta.rsi(close, 14)", "stoch(20,1)": "ta.stoch(close, high, low, 20)"},
		"sar":           {"sar": "ta.sar(0.02, 0.02, 0.2)"},
		"supertrend":    {"supertrend().up": "ta.supertrend(3, 10).up", "supertrend().down": "ta.supertrend(3, 10).down"},
		"tr":            {"atr(1)": "ta.tr(true)", "atr(14)": "ta.atr(14)"},
		"vwap":          {"vwap(close)": "ta.vwap(close)"},
		"wpr":           {"willr(20)": "ta.wpr(20)"},
	} {
		bars, export := analysistest.Reference(t, "indicators", "tradingview", file+".csv")
		series := analysistest.Series(bars)
		// The currency market's day begins at 21:00 UTC in summer.
		series.Instrument.Zone = time.FixedZone("forex", 3*3600)
		from := 0
		if file == "supertrend" {
			from = 1 // The export has a stray zero.
		}
		for ours, theirs := range columns {
			expectClose(t, ours, values(t, ours, series), export[theirs], from, 1e-10)
		}
	}
}

func TestVWAPMatchesTradingViewCharts(t *testing.T) {
	bars, export := analysistest.Reference(t, "csv", "tradingview_iso_offset.csv")
	series := analysistest.Series(bars)
	series.Instrument.Zone = time.FixedZone("CEST", 2*3600)
	expectClose(t, "vwap", values(t, "vwap", series), export["vwap"], 0, 1e-10)

	// This export restarts its bands every six hours, the last time at this anchor.
	bars, export = analysistest.Reference(t, "indicators", "tradingview", "vwap.csv")
	series = analysistest.Series(bars)
	series.Interval = market.Minutes15
	anchor := time.Date(2024, 4, 3, 21, 0, 0, 0, time.UTC)
	for ours, theirs := range map[string]string{"vwap": "vwap", "upper": "upper_band", "lower": "lower_band"} {
		column := fmt.Sprintf("avwap(%d,2,close).%s", anchor.Unix(), ours)
		want := export["ta.vwap(close, timeframe.change(&quot;360&quot;), 2.0)."+theirs]
		expectClose(t, column, values(t, column, series), want, series.Index(anchor.UnixMilli()), 1e-8)
	}
}

func TestMatchesTALib(t *testing.T) {
	// Where TradingView seeds differently, the comparison starts once the seed has faded.
	cases := []struct {
		ours, theirs string
		from         int
	}{
		{"sma(20)", "sma_20", 0}, {"ema(20)", "ema_20", 0}, {"wma(20)", "wma_20", 0}, {"dema(20)", "dema_20", 0},
		{"tema(20)", "tema_20", 0}, {"kama(30,2,30)", "kama_30_2_30", 0}, {"linreg(14)", "linearreg_14", 0},
		{"bb(20,2).upper", "bb_upper_20_2", 0}, {"bb(20,2).basis", "bb_middle_20_2", 0}, {"bb(5,2).lower", "bb_lower_5_2", 0},
		{"rsi(14)", "rsi_14", 0}, {"macd", "macd_12_26_9", 300}, {"macd().signal", "macd_signal_12_26_9", 300},
		{"macd().histogram", "macd_hist_12_26_9", 300}, {"stoch(14,3,3).k", "stoch_k_14_3_3", 17}, {"stoch(14,3,3).d", "stoch_d_14_3_3", 0},
		{"stochrsi(14,5,1,3).k", "stochrsi_fastk_14_5_3", 20}, {"stochrsi(14,5,1,3).d", "stochrsi_fastd_14_5_3", 0},
		{"stochrsi", "stochrsi_fastd_14_14_3", 0}, {"cci(20)", "cci_20", 0}, {"willr(14)", "willr_14", 0},
		{"roc(10)", "roc_10", 0}, {"mom(10)", "mom_10", 0}, {"mfi(14)", "mfi_14", 14}, {"adx", "adx_14", 400},
		{"adx().plus_di", "plus_di_14", 400}, {"adx().minus_di", "minus_di_14", 400},
		{"aroon(14).up", "aroon_up_14", 0}, {"aroon(14).down", "aroon_down_14", 0}, {"trix(30,percent)", "trix_30", 0},
		{"ultosc", "ultosc_7_14_28", 0}, {"atr(14)", "atr_14", 300}, {"stddev(20)", "stddev_20_1", 0}, {"ad", "ad", 0},
	}
	for _, name := range []string{"aapl_1d", "btcusdt_1h"} {
		bars, _ := analysistest.Reference(t, "indicators", name+".csv")
		_, talib := analysistest.Reference(t, "indicators", name+".talib.csv")
		series := analysistest.Series(bars)
		for _, c := range cases {
			expectClose(t, name+" "+c.ours, values(t, c.ours, series), talib[c.theirs], c.from, 1e-9)
		}
		balance := values(t, "obv", series)
		for i := range balance {
			balance[i] += bars.Volume[0]
		}
		expectClose(t, name+" obv", balance, talib["obv"], 1, 1e-9)
	}
}
