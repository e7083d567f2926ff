package pricefile

import (
	"strings"
	"sync"

	"wick/internal/market/pricefile/cell"
)

// columnNames holds what headers call each role, the most telling name first.
// Case, accents and spaces do not matter, so a name of several words is written as one.
var columnNames = map[role]string{
	roleOpen: `open opening ouverture ouv premier eröffnung eroeffnung eröffnungskurs eröffn erster apertura abertura
		otwarcie açılış öppning öppningskurs åpning openingskoers pembukaan открытие открытия откр
		始値 开盘 开盘价 開盤 開盤價 시가 first o`,
	roleHigh: `high highest plushaut haut hoch höchst hoechst höchstkurs tageshoch máximo máxima máx massimo hoog hoogste
		najwyższy maks yüksek högsta högst høy tertinggi максимум макс 高値 最高 最高价 最高價 高 고가 maximum hi h`,
	roleLow: `low lowest plusbas bas tief tiefst tiefstkurs tagestief mínimo mínima mín laag laagste
		najniższy düşük lägsta lägst lav terendah минимум мин 安値 最低 最低价 最低價 低 저가 minimum lo l`,
	roleClose: `close closing closelast clôture fermeture schluss schlusskurs cierre fechamento fecho chiusura slot slotkoers
		zamknięcie kapanış stängning stängningskurs slutkurs penutupan закрытие закрытия 終値 收盘 收盘价 收盤 收盤價 收市 종가
		last ltp dernier zuletzt letzter último última laatste ostatnio şimdi senaste siste terakhir settle settlement
		price prix cours kurs preis precio preço prezzo koers fiyat цена 价格 nav value rate c`,
	roleVolume: `volume vol realvolume basevolume volumefrom stück stücke stuecke volumen wolumen volym volum hacim hac объем
		出来高 成交量 交易量 거래량 totaltradedquantity sharestraded noofshares tottrdqty quantity qty quantidade
		tickvolume tickvol v`,
	roleTime: `time date datetime timestamp unix epoch day period datum data fecha zeit uhrzeit heure hora ora godzina czas tijd
		tarih saat tanggal дата время 日付 日時 時刻 日期 时间 時間 날짜 일자 dtyyyymmdd hour month index ts dt t`,
	roleSymbol: `symbol ticker pair instrument code contract secid isin symbole símbolo тикер 代码 股票代码 name stock coin asset`,
}

var (
	// priceWords add nothing beside another name: "Open Price" is the open.
	priceWords = wordSet("price px prix cours kurs preis precio preço prezzo koers цена de di")
	// derivedWords mark a figure worked out from the bar's own, such as "Prev Close" or "Volume MA".
	derivedWords = wordSet(`prev previous pre prior change chg pct percent interest int ma sma ema avg average vwap wap mean median typical
		week wk 52 52w ytd spread ratio taker buy sell up down delta`)
	adjustedWords = wordSet("adj adjusted ajustado ajusté")
	// quoteWords mark a volume counted in money.
	quoteWords = wordSet("quote usd usdt usdc eur currency notional dollar")
	endWords   = wordSet("close end closing")
)

type rankedRole struct {
	role role
	rank int
}

var rolesByName = sync.OnceValue(func() map[string]rankedRole {
	roles := map[string]rankedRole{}
	for r, names := range columnNames {
		for rank, name := range strings.Fields(cell.Fold(names)) {
			roles[name] = rankedRole{r, rank}
		}
	}
	return roles
})

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(cell.Fold(words)) {
		set[word] = true
	}
	return set
}
