package pricefile

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"wick/internal/market"
)

const cleanFile = `Date,Open,High,Low,Close,Volume
2024-01-16,10.5,12.25,9.75,11,1500
2024-01-17,11,13.5,10.5,13,2500
2024-01-18,13,14,12.5,12.75,900
`

func cleanBars() []market.Bar {
	return []market.Bar{
		{Time: at("2024-01-16"), Open: 10.5, High: 12.25, Low: 9.75, Close: 11, Volume: 1500},
		{Time: at("2024-01-17"), Open: 11, High: 13.5, Low: 10.5, Close: 13, Volume: 2500},
		{Time: at("2024-01-18"), Open: 13, High: 14, Low: 12.5, Close: 12.75, Volume: 900},
	}
}

// shaped writes the clean bars under a head, each in the form of a row in which D is the day of the month and O, H, L, C and V the figures.
func shaped(head, form string) string {
	text := head
	for _, line := range strings.Split(strings.TrimSpace(cleanFile), "\n")[1:] {
		c := strings.Split(line, ",")
		text += strings.NewReplacer("{D}", c[0][8:], "{O}", c[1], "{H}", c[2], "{L}", c[3], "{C}", c[4], "{V}", c[5]).Replace(form) + "\n"
	}
	return text
}

const cleanForm = "2024-01-{D},{O},{H},{L},{C},{V}"

func headed(header string) string { return shaped(header+"\n", cleanForm) }

// sameBars holds the clean file as different programs and people write it.
var sameBars = map[string]string{
	"CRLF":               strings.ReplaceAll(cleanFile, "\n", "\r\n"),
	"CR":                 strings.ReplaceAll(cleanFile, "\n", "\r"),
	"no last line end":   strings.TrimSpace(cleanFile),
	"UTF-8 mark":         "\ufeff" + cleanFile,
	"UTF-16":             "\xff\xfe" + strings.Join(strings.Split(cleanFile, ""), "\x00") + "\x00",
	"blank rows":         strings.ReplaceAll(cleanFile, "\n", "\n \n,,,\n") + "\x1a",
	"tabs":               strings.ReplaceAll(cleanFile, ",", "\t"),
	"aligned":            shaped("Date   Open  High  Low  Close  Volume\n", " 2024-01-{D} 00:00   {O}  {H}  {L}  {C}  {V}"),
	"markdown":           shaped("| Date | Open | High | Low | Close | Volume |\n|---|---|---|---|---|---|\n", "| 2024-01-{D} | {O} | {H} | {L} | {C} | {V} |"),
	"sep line":           "sep=;\n" + strings.NewReplacer(",", ";", ".", ",").Replace(cleanFile),
	"quoted":             shaped(`"Date","Open","High","Low","Close","Volume"`+"\n", `"Jan {D}, 2024","${O}","${H}","${L}","${C}","{V}"`),
	"title":              "Close prices\nExported,2024-02-01,Rows,3\n\n" + cleanFile,
	"units":              headed("Date,Open,High,Low,Close,Volume\n,USD,USD,USD,USD,shares"),
	"trailing separator": strings.ReplaceAll(cleanFile, "\n", ",\n"),
	"newest first":       "2024-01-18,13,14,12.5,12.75,900\n2024-01-17,11,13.5,10.5,13,2500\n2024-01-16,10.5,12.25,9.75,11,1500",
	"columns reversed":   shaped("Volume,Close,Low,High,Open,Date\n", "{V},{C},{L},{H},{O},2024-01-{D}"),

	"German":            shaped("Datum;Erster;Schlusskurs;Tief;Hoch;Stücke\n", "{D}.01.2024;{O};{C};{L};{H};{V}"),
	"Russian":           shaped("Дата,Цена,Откр.,Макс.,Мин.,Объём\n", "{D}.01.2024,{C},{O},{H},{L},{V}"),
	"Chinese":           shaped("日期,开盘,收盘,最高,最低,成交量,成交额\n", "2024年1月{D}日,{O},{C},{H},{L},{V},7"),
	"Korean":            shaped("날짜,종가,시가,고가,저가,거래량\n", "2024-01-{D},{C},{O},{H},{L},{V}"),
	"unknown language":  headed("Päivä,Avaus,Ylin,Alin,Päätös,Vaihto"),
	"legacy encoding":   shaped("Data,Abertura,Fechamento,M\xednimo,M\xe1ximo,Volume\n", "{D}/01/2024,{O},{C},{L},{H},{V}"),
	"unknown open":      headed("Datum,Er\xf6ffnung,Hoch,Tief,Schluss,Volumen"),
	"unknown open last": shaped("Date,Close,High,Low,VWAP,Mid,Avaus,Volume\n", "2024-01-{D},{C},{H},{L},{L},{C},{O},{V}"),
	"pieces and money":  shaped("Datum;Erster;Hoch;Tief;Schlusskurs;Stuecke;Volumen\n", "2024-01-{D};{O};{H};{L};{C};{V};7"),
	"numbered":          headed("date,1. open,2. high,3. low,4. close,5. volume"),
	"letters":           shaped("v,vw,o,c,h,l,t,n\n", "{V},12,{O},{C},{H},{L},2024-01-{D},5"),
	"with price":        headed("Dates,PX_OPEN,High Price,priceLow,PX_LAST,PX_VOLUME"),
	"symbol in names":   headed("Index,ACME.Open,ACME.High,ACME.Low,ACME.Close,ACME.Volume"),
	"row names":         headed("Open,High,Low,Close,Volume"),
	"frame index":       shaped(",Date,Open,High,Low,Close,Volume\n", "{D},"+cleanForm),
	"three header rows": shaped("Price,Close,High,Low,Open,Volume\nTicker,ACME,ACME,ACME,ACME,ACME\nDate,,,,,\n",
		"202401{D},{C},{H},{L},{O},{V}"),
	"adjusted first": shaped("date,adjOpen,adjHigh,adjLow,Adj Close,adjVolume,open,high,low,close,volume\n",
		"2024-01-{D},1,1,1,1,1,{O},{H},{L},{C},{V}"),
	"look-alikes": shaped("Close time,Date,Prev Close,Open Interest,52W High,Last Price,Volume MA,Quote Volume,Open,High,Low,Close,Volume\n",
		"2024-01-{D} 23:59,2024-01-{D},1,1,1,1,1,1,{O},{H},{L},{C},{V}"),
	"empty real volume": shaped("<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>,<TICKVOL>\n",
		"ACME,D,202401{D},000000,{O},{H},{L},{C},0,{V}"),
	"symbol in two cases": strings.Replace(shaped("Symbol,Date,Open,High,Low,Close,Volume\n", "ACME,"+cleanForm), "ACME", "Acme", 1),
	"spreadsheet days":    strings.NewReplacer("2024-01-16", "45307", "2024-01-17", "45308", "2024-01-18", "45309").Replace(cleanFile),

	"no header":                 shaped("", cleanForm),
	"no header, symbol first":   shaped("", "ACME,202401{D},000000,{O},{H},{L},{C},{V},0"),
	"no header, adjusted close": shaped("", "2024-01-{D},{O},{H},{L},{C},{C},{V}"),
}

func TestEveryFormGivesTheSameBars(t *testing.T) {
	for name, text := range sameBars {
		t.Run(name, func(t *testing.T) {
			series, report := mustRead(t, Options{}, text)
			checkBars(t, barsOf(series), cleanBars())
			if report.Files[0].SkippedCount != 0 || series.Interval != market.Day || series.Instrument.Digits != 2 {
				t.Errorf("%d digits, %s", series.Instrument.Digits, report)
			}
		})
	}
}

func TestCloseOnly(t *testing.T) {
	want := cleanBars()
	for i, bar := range want {
		want[i] = market.Bar{Time: bar.Time, Open: bar.Close, High: bar.Close, Low: bar.Close, Close: bar.Close, Volume: math.NaN()}
	}
	for _, head := range []string{"", "Date,Close\n", "observation_date,SP500\n", "Date,Adj Close\n", "Date,NAV\n"} {
		series, report := mustRead(t, Options{}, shaped(head, "2024-01-{D},{C}"))
		checkBars(t, barsOf(series), want)
		checkMentions(t, report.String(), "no volume", "filled in from the other prices in 3 bars")
	}
}

func TestAVolumeThatNeverChangesIsNotTakenForAPrice(t *testing.T) {
	series, report := mustRead(t, Options{}, "1704067200000,100,101,99,100.5,1.5,1704067259999\n"+
		"1704067260000,100.5,102,100,101,1.5,1704067319999\n1704067320000,101,102,100,101.5,1.5,1704067379999\n")
	if series.Newest.Volume != 1.5 {
		t.Errorf("the volume is %v: %s", series.Newest.Volume, report)
	}
}

func TestMissingVolume(t *testing.T) {
	for _, volume := range []string{"", "-", "n/a", "-1"} {
		if series, _ := mustRead(t, Options{}, strings.Replace(cleanFile, "900", volume, 1)); series.Len() != 3 || !math.IsNaN(series.Newest.Volume) {
			t.Errorf("a volume of %q gives %v", volume, barsOf(series))
		}
	}
}

func TestClockInItsOwnColumn(t *testing.T) {
	for _, text := range []string{
		"Date,Time,Close\n01/16/2024,9:30 AM,1.5\n01/16/2024,9:35 AM,2.5\n",
		"Time,Close,Date\n930,1.5,20240116\n935,2.5,20240116\n",
		"Date,Timestamp,Close\n2024-01-16,1705397400,1.5\n2024-01-16,1705397700,2.5\n",
		"20240116,0930,1.5,1.5,1.5,1.5\n20240116,0935,2.5,2.5,2.5,2.5\n",
		"2024.01.16,09:30,1.5\n2024.01.16,09:35,2.5\n",
	} {
		series, report := mustRead(t, Options{}, text)
		if series.TimeAt(0) != at("2024-01-16 09:30") || series.Interval != market.Minutes5 || series.Newest.Close != 2.5 {
			t.Errorf("%q: %s", text, report)
		}
	}
}

func TestThreeDecimalsNeedNoQuestionWhereTheFileShowsItsMark(t *testing.T) {
	for text, want := range map[string]float64{
		"2024.01.16,150.123\n2024.01.17,150.456\n":                         150.123,
		"Date\tClose\n2024.01.16\t150.123\n2024.01.17\t150.456\n":          150.123,
		"Date;Close;Volume\n16.01.2024;150.123;4321\n":                     150.123,
		"Date;Close;Change %\n16.01.2024;150.123;0,5%\n":                   150123,
		"Date,Close,Volume\n2024-01-16,\"150,123\",\"1,200,000\"\n":        150123,
		"Date;Close\n16.01.2024;150,123\n17.01.2024;150,5\n18.01.2024;151": 150.123,
	} {
		if series, _ := mustRead(t, Options{}, text); series.At(0).Close != want {
			t.Errorf("%q gives %v, want %v", text, series.At(0).Close, want)
		}
	}
}

func TestDecimalCommaIsNotTakenForTheSeparator(t *testing.T) {
	for _, separator := range []string{";", "\t", "|"} {
		series, _ := mustRead(t, Options{}, strings.ReplaceAll("2024-01-16_12,5\n2024-01-17_13,5\n", "_", separator))
		if series.TimeAt(0) != at("2024-01-16") || series.At(0).Close != 12.5 {
			t.Errorf("%q gives %v", separator, series.At(0))
		}
	}
}

func TestColumnsOption(t *testing.T) {
	text := shaped("a,b,c,d,e,f,g\n", "x,{C},2024-01-{D},{O},{H},{L},{V}")
	for _, spec := range []string{"-,close,date,open,high,low,volume", "Close=2, open=4,high=5,low=6,volume=7"} {
		series, _ := mustRead(t, Options{Columns: spec}, text)
		checkBars(t, barsOf(series), cleanBars())
	}
}

func TestDigits(t *testing.T) {
	for prices, want := range map[string]int{
		"100 101": 0, "1.10400 1.10409": 5, "0.00000812 8.1e-6": 8, "104591.88000000 1234567.89": 2,
		"183.73130798339844 182.35562133789062": 3, "42448.12109375 42450": 2, "0.30000000000000004 0.1": 1,
	} {
		first, second, _ := strings.Cut(prices, " ")
		if series, _ := mustRead(t, Options{}, "2024-01-16,"+first+"\n2024-01-17,"+second); series.Instrument.Digits != want {
			t.Errorf("%s have %d digits, want %d", prices, series.Instrument.Digits, want)
		}
	}
}

func TestAnAverageIsNotTakenForTheOpen(t *testing.T) {
	_, report := mustRead(t, Options{}, shaped("Date,Avg Price,High,Low,Close\n", "2024-01-{D},{O},{H},{L},{C}"))
	checkMentions(t, report.String(), "filled in from the other prices in 3 bars")
}

func TestRefusalsNameWhatASpreadsheetDid(t *testing.T) {
	for cause, text := range map[string]string{
		"CSV UTF-8":         "Date;Ouverture;Plus haut;Plus bas;Cl\xf4ture\n13/01/2022;7\xa0200,00;7\xa0238,49;7\xa0194,76;7\xa0226,34\n",
		"times are rounded": closes("1.71037E+12", "1.71046E+12", "1.71055E+12"),
	} {
		_, _, err := readTexts(t, Options{}, text)
		checkMentions(t, fmt.Sprint(err), cause)
	}
	if series, _ := mustRead(t, Options{}, closes("1.7103744e+12", "1.7104608e+12")); series.TimeAt(0) != at("2024-03-14") {
		t.Errorf("a whole time with an exponent was read as %d", series.TimeAt(0))
	}
}

func TestZerosAreNoBarUnlessPricesComeNear(t *testing.T) {
	const zeros = "2024-01-19,0,0,0,0,0\n"
	series, report := mustRead(t, Options{}, cleanFile+zeros)
	checkBars(t, barsOf(series), cleanBars())
	checkMentions(t, report.String(), "line 5 (every price is 0)")
	if coarse, _ := mustRead(t, Options{}, "2024-01-18,50,52,49,51,5\n"+zeros); coarse.Len() != 1 {
		t.Errorf("whole prices give %d bars", coarse.Len())
	}
	if spread, _ := mustRead(t, Options{}, cleanFile+zeros+"2024-01-22,0,0.2,-0.1,0.1,5\n"); spread.Len() != 5 {
		t.Errorf("a spread has %d bars", spread.Len())
	}
}

func TestOnlyWholeMultiplesOfTheIntervalAreOffered(t *testing.T) {
	for want, stamps := range map[string][]string{
		"3m 15m 30m 1h": {"2024-01-16 10:00", "2024-01-16 10:03"}, "1d 1w 1M": {"2024-01-16", "2024-01-17"}, "1w": {"2024-01-15", "2024-01-22"},
	} {
		series, _ := mustRead(t, Options{}, closes(stamps...))
		if offered := series.Instrument.Intervals; market.JoinIntervals(offered[:min(4, len(offered))]) != want {
			t.Errorf("got %s, want %s", offered, want)
		}
	}
}
