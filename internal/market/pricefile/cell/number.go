package cell

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"
)

// fullWidthLead is the first byte of the full-width digits that East Asian keyboards type.
const fullWidthLead = 0xef

// scales holds the powers of ten that a suffix stands for.
var scales = map[string]int{
	"K": 3, "k": 3, "Tsd": 3, "M": 6, "m": 6, "MM": 6, "Mio": 6, "mln": 6,
	"B": 9, "b": 9, "Bn": 9, "bn": 9, "Md": 9, "Mrd": 9, "mld": 9, "T": 12, "万": 4, "萬": 4, "亿": 8, "億": 8,
}

// currencyWords holds what is written for a currency besides its sign or ISO code.
var currencyWords = map[string]bool{
	"R$": true, "US$": true, "C$": true, "CA$": true, "A$": true, "AU$": true, "HK$": true, "NZ$": true, "S$": true,
	"kr": true, "zł": true, "Kč": true, "Rs": true, "Rp": true, "TL": true, "円": true, "USDT": true,
}

// Number reads a finite figure whose decimal mark is '.' or ','. It takes
// thousands separators, exponents, currencies, suffixes such as K, M and B, and
// brackets for a minus. The result is the float nearest to what is written.
func Number(text []byte, mark byte) (float64, bool) {
	if value, ok := plain(text, mark); ok {
		return value, true
	}
	value, ok := decorated(text, mark)
	if !ok && bytes.IndexByte(text, fullWidthLead) >= 0 {
		return decorated(width.Fold.Bytes(bytes.Clone(text)), mark)
	}
	return value, ok
}

// AnyNumber is Number with whichever decimal mark reads the cell, the point first.
func AnyNumber(text []byte) (float64, bool) {
	if value, ok := Number(text, '.'); ok {
		return value, true
	}
	return Number(text, ',')
}

func plain(text []byte, mark byte) (float64, bool) {
	value, size := leadingNumber(text, mark)
	return value, size > 0 && size == len(text)
}

func decorated(text []byte, mark byte) (float64, bool) {
	start := 0
	for start < len(text) && !isDigit(text[start]) && text[start] != mark {
		start++
	}
	if start == len(text) {
		return 0, false
	}
	prefix := text[:start]
	clean, suffix, grouped := ungroup(make([]byte, 0, 32), text[start:], mark)

	sign := 1.0
	if len(prefix) > 0 {
		var inner bool
		if prefix[0] == '(' {
			suffix, inner = bytes.CutSuffix(suffix, []byte(")"))
			if !inner {
				return 0, false
			}
			prefix, sign = prefix[1:], -1
		}
		for _, minus := range [...]string{"-", "−", "–"} {
			if rest, found := cutEitherEnd(prefix, minus); found {
				prefix, sign = rest, -1
				break
			}
		}
		prefix, _ = cutEitherEnd(prefix, "+")
	}
	power, known := suffixPower(suffix)
	if !grouped || !known || !currencyOrNothing(prefix) {
		return 0, false
	}
	if power == 0 {
		value, ok := plain(clean, '.')
		return sign * value, ok
	}
	// Multiplying would round twice, and 65.59K would not be 65590.
	value, err := strconv.ParseFloat(string(strconv.AppendInt(append(clean, 'e'), int64(power), 10)), 64)
	return sign * value, err == nil
}

func cutEitherEnd(text []byte, affix string) ([]byte, bool) {
	if rest, found := bytes.CutPrefix(text, []byte(affix)); found {
		return rest, true
	}
	return bytes.CutSuffix(text, []byte(affix))
}

// ungroup copies the figure at the start of text without thousands separators
// and with a decimal point. The groups must be sound, or "1,5" would pass for 15.
func ungroup(clean, text []byte, mark byte) (figure, rest []byte, sound bool) {
	_, length := digitRun(text)
	clean, text = append(clean, text[:length]...), text[length:]
	for first := true; ; first = false {
		size := separatorSize(text, mark)
		if size == 0 {
			sound = first || length == 3
			break
		}
		// Indian grouping has pairs before the last three digits.
		if length == 0 || length > 3 || clean[0] == '0' || (!first && length < 2) {
			return nil, nil, false
		}
		_, length = digitRun(text[size:])
		clean, text = append(clean, text[size:size+length]...), text[size+length:]
	}
	if len(text) > 0 && text[0] == mark {
		_, length = digitRun(text[1:])
		clean, text = append(append(clean, '.'), text[1:1+length]...), text[1+length:]
	}
	return clean, text, sound
}

// separatorSize measures a thousands separator at the start of text. One is always followed by a digit.
func separatorSize(text []byte, mark byte) int {
	r, size := utf8.DecodeRune(text)
	if size >= len(text) || !isDigit(text[size]) || r == rune(mark) {
		return 0
	}
	if r == ',' || r == '.' || r == '\'' || r == '’' || unicode.Is(unicode.Zs, r) {
		return size
	}
	return 0
}

// suffixPower reads what follows the digits as a power of ten.
func suffixPower(suffix []byte) (power int, ok bool) {
	if len(suffix) == 0 {
		return 0, true
	}
	if suffix[0] == 'e' || suffix[0] == 'E' {
		if power, err := strconv.Atoi(string(suffix[1:])); err == nil {
			return power, true
		}
	}
	if power, ok := scales[string(bytes.TrimSuffix(bytes.TrimSpace(suffix), []byte(".")))]; ok {
		return power, true
	}
	return 0, currencyOrNothing(suffix)
}

func currencyOrNothing(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	text = bytes.TrimSpace(text)
	if r, size := utf8.DecodeRune(text); size == len(text) && (size == 0 || r == '$' || unicode.Is(unicode.Sc, r)) {
		return true
	}
	if currencyWords[string(text)] {
		return true
	}
	if len(text) != 3 {
		return false
	}
	code := string(text)
	_, err := currency.ParseISO(code)
	return err == nil && code == strings.ToUpper(code)
}
