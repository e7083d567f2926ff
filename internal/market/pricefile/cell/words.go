package cell

import (
	"bytes"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows has no zone database of its own.
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type wordKind uint8

const (
	unknownWord wordKind = iota
	fillerWord
	monthWord
	morningWord
	afternoonWord
	offsetWord
	zoneWord
)

// word is the meaning of a word in a stamp.
type word struct {
	kind wordKind
	// value is a month, or minutes east of UTC.
	value int
	zone  *time.Location
}

// monthNames holds one language a line. Any start of three letters or more that fits a single month counts too.
var monthNames = []string{
	"january february march april may june july august september october november december",
	"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
	"januar februar märz april mai juni juli august september oktober november dezember",
	"jänner feber mrz april mai juni juli august september oktober november dezember",
	"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
	"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
	"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
	"januari februari maart april mei juni juli augustus september oktober november december",
	"januari februari mrt april maj juni juli augusti september oktober november desember",
	"styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
	"ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
	"январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
	"января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
}

// IST says nothing until the trader has chosen among India, Israel and Ireland.
const fillers = `ist t at de del of st nd rd th er h uhr г 年 月 日 년 월 일
	mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday
	mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag
	lun mer jeu ven sam dim lundi mardi mercredi jeudi vendredi samedi dimanche`

var offsetHours = map[string]int{
	"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "idt": 3,
	"hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11,
	"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
}

var vocabulary = sync.OnceValue(func() map[string]word {
	words := map[string]word{
		"am": {kind: morningWord}, "a.m": {kind: morningWord}, "pm": {kind: afternoonWord}, "p.m": {kind: afternoonWord},
		"上午": {kind: morningWord}, "下午": {kind: afternoonWord}, "오전": {kind: morningWord}, "오후": {kind: afternoonWord},
	}
	for _, language := range monthNames {
		for i, name := range strings.Fields(Fold(language)) {
			letters := []rune(name)
			for length := 3; length <= len(letters); length++ {
				start, meaning := string(letters[:length]), word{kind: monthWord, value: i + 1}
				if earlier, taken := words[start]; taken && earlier != meaning {
					meaning = word{}
				}
				words[start] = meaning
			}
		}
	}
	for filler := range strings.FieldsSeq(Fold(fillers)) {
		words[filler] = word{kind: fillerWord}
	}
	for name, hours := range offsetHours {
		words[name] = word{kind: offsetWord, value: hours * 60}
	}
	return words
})

// meaning looks a word up, and remembers it: a column repeats the same few.
func (r *StampReader) meaning(text []byte) word {
	const remembered = 256
	if known, ok := r.words[string(text)]; ok {
		return known
	}
	found := vocabulary()[Fold(string(text))]
	if bytes.IndexByte(text, '/') > 0 {
		if zone, err := time.LoadLocation(string(text)); err == nil {
			found = word{kind: zoneWord, zone: zone}
		}
	}
	if r.words == nil {
		r.words = map[string]word{}
	}
	if len(r.words) < remembered {
		r.words[string(text)] = found
	}
	return found
}

// Ignore makes the reader pass over a zone's name, so that stamps with it are floating.
func (r *StampReader) Ignore(name string) {
	r.meaning([]byte(name))
	r.words[name], r.hour = word{kind: fillerWord}, hourMemo{}
}

// Fold returns text in lower case and without accents, for matching words.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == 'ı':
			return 'i'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}
