package pricefile

import (
	"bytes"
	"errors"
	"regexp"
)

// otherFormats holds the files that get mistaken for price tables, by how they begin.
var otherFormats = []struct {
	start *regexp.Regexp
	err   error
}{
	{regexp.MustCompile(`^PK\x03\x04`), errors.New("this archive or workbook is damaged or packed inside another; unpack it, or download it again")},
	{regexp.MustCompile(`^%PDF`), errors.New("this is a PDF, not a table of prices; export the prices as CSV")},
	{regexp.MustCompile(`^(PAR1|ARROW1)`), errors.New("this is a Parquet or Arrow file, not text; export the prices as CSV")},
	{regexp.MustCompile(`^\s*(\{|\[\s*[\[{\]"\d])`), errors.New("this is JSON, not a table; export the prices as CSV")},
	{regexp.MustCompile(`(?i)^\s*<(!doctype|!--|\?xml|html|head|body|table)`),
		errors.New("this is a web page or XML, not a table; the download may have failed, so export the prices as CSV again")},
}

// refuseOtherFormats names what a file is, if its start shows that it is no text table.
func refuseOtherFormats(start []byte) error {
	if bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")) {
		return errWorkbook
	}
	for _, format := range otherFormats {
		if format.start.Match(start) {
			return format.err
		}
	}
	controls := 0
	for _, c := range start {
		if c < '\t' || (c > '\r' && c < ' ') {
			controls++
		}
	}
	// A stray one is allowed: old programs end a file with Ctrl-Z.
	if controls > 1+len(start)/100 {
		return errors.New("this is a binary file, not text; export the prices as CSV in UTF-8")
	}
	return nil
}
