package indicator

import (
	"math"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

func TestValuesOnFiveBars(t *testing.T) {
	// True ranges: 4, 5, 4, 5, 6. Typical prices: 10, 13, 12, 9, 12.
	series := analysistest.Series(analysistest.Hourly(
		market.Bar{Open: 9, High: 12, Low: 8, Close: 10, Volume: 100},
		market.Bar{Open: 11, High: 15, Low: 10, Close: 14, Volume: 200},
		market.Bar{Open: 14, High: 14, Low: 10, Close: 12, Volume: 100},
		market.Bar{Open: 12, High: 12, Low: 7, Close: 8, Volume: 300},
		market.Bar{Open: 9, High: 14, Low: 9, Close: 13, Volume: 100},
	))
	g := gap
	for column, want := range map[string][]float64{
		"sma(2)":                         {g, 12, 13, 10, 10.5},
		"sma(1,open)":                    {9, 11, 14, 12, 9},
		"sma(1,high)":                    {12, 15, 14, 12, 14},
		"sma(1,low)":                     {8, 10, 10, 7, 9},
		"sma(1,hl2)":                     {10, 12.5, 12, 9.5, 11.5},
		"sma(1,hlcc4)":                   {10, 13.25, 12, 8.75, 12.25},
		"ema(3)":                         {g, g, 12, 10, 11.5},
		"wma(3)":                         {g, g, 74. / 6, 62. / 6, 67. / 6},
		"hma(2)":                         {g, 46. / 3, 34. / 3, 20. / 3, 44. / 3},
		"dema(3)":                        {g, g, g, g, 23 - 33.5/3},
		"tema(2)":                        {g, g, g, 76. / 9, 1034. / 81},
		"vwma(2)":                        {g, 38. / 3, 40. / 3, 9, 9.25},
		"kama(2,1,3)":                    {g, g, 14 - 8./9, 8, 8 + 5*25./81},
		"linreg(3)":                      {g, g, 13, 25. / 3, 11.5},
		"bb(2,2).upper":                  {g, 16, 15, 14, 15.5},
		"bb(2,2).lower":                  {g, 8, 11, 6, 5.5},
		"kc(3,1).upper":                  {g, g, g, 10 + 14./3, 11.5 + 16./3},
		"donchian(3).basis":              {g, g, 11.5, 11, 10.5},
		"donchian(3).lower":              {g, g, 8, 7, 7},
		"vwap":                           {10, 12, 12, 75. / 7, 87. / 8},
		"avwap(2024-01-01T02:30Z)":       {g, g, 12, 9.75, 10.2},
		"avwap(2024-01-01T03:00Z).upper": {g, g, g, 9, 9.75 + math.Sqrt(27)/4},
		"supertrend(0.5,1).up":           {g, 10, 10, g, 8.5},
		"supertrend(0.5,1).down":         {12, g, g, 12, g},
		"sar(0.1,0.1,0.5)":               {g, 8, 8, 15, 14.2},
		"ichimoku(1,2,3).conversion":     {10, 12.5, 12, 9.5, 11.5},
		"ichimoku(1,2,3).base":           {g, 11.5, 12.5, 10.5, 10.5},
		"ichimoku(1,2,3).span_a":         {g, 12, 12.25, 10, 11},
		"ichimoku(1,2,3).span_b":         {g, g, 11.5, 11, 10.5},
		"ichimoku(1,2,3).lagging":        {10, 14, 12, 8, 13},
		"rsi(2)":                         {g, g, 200. / 3, 200. / 7, 1200. / 17},
		"macd(1,3,2).macd":               {g, g, 0, -2, 1.5},
		"macd(1,3,2).signal":             {g, g, g, -1, 2. / 3},
		"macd(1,3,2).histogram":          {g, g, g, -1, 5. / 6},
		"stoch(2,1,2).k":                 {g, 600. / 7, 40, 100. / 7, 600. / 7},
		"stoch(2,1,2).d":                 {g, g, 440. / 7, 190. / 7, 50},
		"stochrsi(2,2,1,2).k":            {g, g, g, 0, 100},
		"willr(2)":                       {g, -100. / 7, -60, -600. / 7, -100. / 7},
		"cci(3)":                         {g, g, 20, -100, 50},
		"roc(2)":                         {g, g, 20, -300. / 7, 25. / 3},
		"mom(2)":                         {g, g, 2, -6, 1},
		"mfi(2)":                         {g, 100 * 36. / 46, 100 * 26. / 38, 0, 100 * 12. / 39},
		"adx(2,2).plus_di":               {g, g, 100. / 3, 300. / 19, 1100. / 43},
		"adx(2,2).minus_di":              {g, g, 0, 600. / 19, 600. / 43},
		"adx(2,2).adx":                   {g, g, g, 200. / 3, 100./3 + 250./17},
		"aroon(2).up":                    {g, g, 50, 0, 100},
		"aroon(2).down":                  {g, g, 0, 100, 50},
		"trix(1)":                        {g, 1e4 * math.Log(1.4), 1e4 * math.Log(12./14), 1e4 * math.Log(8./12), 1e4 * math.Log(13./8)},
		"trix(1,percent)":                {g, 40, -100. / 7, -100. / 3, 62.5},
		"ultosc(1,1,2)":                  {g, g, 100 * (3 + 6./9) / 7, 100 * (1.2 + 3./9) / 7, 100 * (5 + 6./11) / 7},
		"atr(2)":                         {g, 4.5, 4.25, 4.625, 5.3125},
		"stddev(2)":                      {g, 2, 1, 2, 2.5},
		"obv":                            {g, 200, 100, -200, -100},
		"ad":                             {0, 120, 120, -60, 0},
		"cmf(2)":                         {g, 0.4, 0.4, -0.45, -0.3},
	} {
		expectClose(t, column, values(t, column, series), want, 0, 1e-13)
	}
}

func TestRSIIsSeededWithTheMeanOfFourteenChanges(t *testing.T) {
	// Seven gains of 2 and seven losses of 1, then a gain of 3.
	series := analysistest.Series(analysistest.Closes(10, 12, 11, 13, 12, 14, 13, 15, 14, 16, 15, 17, 16, 18, 17, 20))
	want := append(slices.Repeat([]float64{gap}, 14), 100/1.5, 100*16/22.5)
	expectClose(t, "rsi", values(t, "rsi", series), want, 0, 1e-13)
}

func TestBollingerUsesThePopulationDeviation(t *testing.T) {
	series := analysistest.Series(analysistest.Closes(1, 2, 3, 4, 5))
	expectClose(t, "bb", values(t, "bb(5,1).upper", series), []float64{gap, gap, gap, gap, 3 + math.Sqrt2}, 0, 1e-15)
}

func zoned(t *testing.T, zone string, interval market.Interval, bars market.Bars, times ...string) *market.Series {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range times {
		stamp, _ := parseTime(text)
		bars.Time[i] = stamp.UnixMilli()
	}
	series := market.NewSeries(market.Instrument{Zone: location}, interval, bars, time.Time{})
	return &series
}

func TestVWAPResetsWithTheVenuesCalendar(t *testing.T) {
	for name, c := range map[string]struct {
		spec, zone string
		interval   market.Interval
		// The third bar begins a new period.
		times []string
	}{
		"UTC":              {"vwap", "UTC", market.Hour, []string{"2026-03-02 00:00", "2026-03-02 23:00", "2026-03-03 00:00"}},
		"past UTC's day":   {"vwap", "America/New_York", market.Hour, []string{"2026-03-02 23:00", "2026-03-03 00:00", "2026-03-03 05:00"}},
		"25-hour day":      {"vwap", "America/New_York", market.Hour, []string{"2026-11-01 04:00", "2026-11-02 04:00", "2026-11-02 05:00"}},
		"skipped midnight": {"vwap", "America/Santiago", market.Hour, []string{"2024-09-07 12:00", "2024-09-08 03:00", "2024-09-08 04:00"}},
		"week":             {"vwap(week)", "UTC", market.Hour, []string{"2026-08-31", "2026-09-06 23:00", "2026-09-07"}},
		"dated daily bars": {"vwap(month)", "America/New_York", market.Day, []string{"2026-08-01", "2026-08-31", "2026-09-01"}},
		"local daily bars": {"vwap(year)", "Asia/Tokyo", market.Day, []string{"2025-01-05 15:00", "2025-12-30 15:00", "2025-12-31 15:00"}},
	} {
		series := zoned(t, c.zone, c.interval, analysistest.Closes(10, 20, 60), c.times...)
		expectClose(t, name, values(t, c.spec, series), []float64{10, 15, 60}, 0, 0)
	}
}

func TestAnchoredVWAPBeginsOnTheAnchorsDay(t *testing.T) {
	series := zoned(t, "America/New_York", market.Day, analysistest.Closes(10, 20, 60), "2026-03-02 14:30", "2026-03-03 14:30", "2026-03-04 14:30")
	expectClose(t, "avwap", values(t, "avwap(2026-03-03)", series), []float64{gap, 20, 40}, 0, 0)
}

func TestPivotsComeFromThePeriodBefore(t *testing.T) {
	series := zoned(t, "UTC", market.Minutes15, analysistest.Closes(112, 88, 106, 500), "2026-03-02", "2026-03-02 10:00", "2026-03-02 23:45", "2026-03-03")
	for text, want := range map[string][]float64{
		"pivots":            {102, 116, 92, 126, 78, 140, 68},
		"pivots(fibonacci)": {102, 111.168, 92.832, 116.832, 87.168, 126, 78},
		"pivots(camarilla)": {102, 108.2, 103.8, 110.4, 101.6, 112.6, 99.4},
	} {
		for i, column := range Compute(MustParse(text), series) {
			expectClose(t, text, flatten(column), []float64{gap, gap, gap, want[i]}, 0, 1e-14)
		}
	}
	for interval, want := range map[market.Interval]string{market.Minutes30: "week", market.Day: "month", market.Week: "year"} {
		if got := periodUnit("auto", interval); got != want {
			t.Errorf("pivots on %s bars are by %s, want %s", interval, got, want)
		}
	}
}
