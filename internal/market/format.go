package market

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// AppendPrice adds a price for people to read, such as 64,246.43. It allocates nothing.
func AppendPrice(text []byte, price float64, digits int) []byte {
	if Number(price).missing() {
		return append(text, "–"...)
	}
	var scratch [48]byte
	plain := strconv.AppendFloat(scratch[:0], math.Abs(price), 'f', digits, 64)
	if price <= -0.5/math.Pow10(digits) {
		text = append(text, "−"...)
	}
	whole := len(plain)
	if digits > 0 {
		whole -= digits + 1
	}
	for i, digit := range plain[:whole] {
		if i > 0 && (whole-i)%3 == 0 {
			text = append(text, ',')
		}
		text = append(text, digit)
	}
	return append(text, plain[whole:]...)
}

// AppendVolume adds a volume in short form, such as 68.18K.
func AppendVolume(text []byte, volume float64) []byte {
	for i, unit := range [...]float64{1e12, 1e9, 1e6, 1e3} {
		if math.Abs(volume) >= unit {
			return append(AppendPrice(text, volume/unit, 2), "TBMK"[i])
		}
	}
	if size := math.Abs(volume); size > 0 && size < 1 {
		return AppendPrice(text, volume, 4)
	}
	return AppendPrice(text, volume, 2)
}

// AppendPercent adds a change with its sign, such as +1.42%.
func AppendPercent(text []byte, percent float64) []byte {
	if Number(percent).missing() {
		return append(text, "–"...)
	}
	if percent >= 0.005 {
		text = append(text, '+')
	}
	return append(AppendPrice(text, percent, 2), '%')
}

// Format returns a price of this instrument for people to read.
func (i Instrument) Format(price float64) string { return string(AppendPrice(nil, price, i.Digits)) }

// Stamp returns a time in Unix milliseconds as RFC 3339 in UTC.
func Stamp(t int64) string { return time.UnixMilli(t).UTC().Format(time.RFC3339Nano) }

// Age words how old data is, such as "4 min".
func Age(age time.Duration) string {
	switch age = max(age, 0); {
	case age < time.Minute:
		return fmt.Sprintf("%d s", age/time.Second)
	case age < 2*time.Hour:
		return fmt.Sprintf("%d min", age/time.Minute)
	case age < 2*dayLength:
		return fmt.Sprintf("%d h", age/time.Hour)
	}
	return fmt.Sprintf("%d days", age/dayLength)
}

// ParseTime reads RFC 3339, or a date and optional time in the given zone, as Unix milliseconds.
func ParseTime(text string, zone *time.Location) (int64, error) {
	normal := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, normal, zone); err == nil {
			return t.UnixMilli(), nil
		}
	}
	// As the chart writes them.
	for _, layout := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
		for _, clock := range []string{"", " 15:04"} {
			if t, err := time.ParseInLocation(layout+clock, strings.ReplaceAll(strings.TrimSpace(text), ",", ""), zone); err == nil {
				return t.UnixMilli(), nil
			}
		}
	}
	return 0, fmt.Errorf("%q is not a time; write it as 2026-05-14 or 2026-05-14T09:30:00Z", text)
}
