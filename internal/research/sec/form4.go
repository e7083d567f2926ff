package sec

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/transport"
)

var errNotAForm = errors.New("a filing is not a Form 4")

type form struct {
	XMLName     xml.Name      `xml:"ownershipDocument"`
	Issuer      string        `xml:"issuer>issuerCik"`
	Owners      []owner       `xml:"reportingOwner"`
	Planned     string        `xml:"aff10b5One"`
	Stock       []transaction `xml:"nonDerivativeTable>nonDerivativeTransaction"`
	Derivatives []transaction `xml:"derivativeTable>derivativeTransaction"`
}

type owner struct {
	Name       string `xml:"reportingOwnerId>rptOwnerName"`
	Director   string `xml:"reportingOwnerRelationship>isDirector"`
	Officer    string `xml:"reportingOwnerRelationship>isOfficer"`
	TenPercent string `xml:"reportingOwnerRelationship>isTenPercentOwner"`
	Title      string `xml:"reportingOwnerRelationship>officerTitle"`
}

// Figures are read as text, since an element may hold only a footnote, which is not a zero.
type transaction struct {
	Date      string `xml:"transactionDate>value"`
	Code      string `xml:"transactionCoding>transactionCode"`
	Shares    string `xml:"transactionAmounts>transactionShares>value"`
	Price     string `xml:"transactionAmounts>transactionPricePerShare>value"`
	HeldAfter string `xml:"postTransactionAmounts>sharesOwnedFollowingTransaction>value"`
}

// readForm returns a filing's trades, or none if the company filed it as an owner of another.
func readForm(body []byte, f filing, link string) (trades []research.Trade, _ error) {
	var parsed form
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.CharsetReader = charset.NewReaderLabel
	if decoder.Decode(&parsed) != nil {
		return nil, transport.Unreadable(name, errNotAForm)
	}
	if issuer, _ := strconv.Atoi(strings.TrimSpace(parsed.Issuer)); issuer != f.CIK {
		return nil, nil
	}
	// Joint filers report one trade between them.
	var names, roles []string
	for _, owner := range parsed.Owners {
		names = append(names, owner.Name)
		roles = append(roles, slices.DeleteFunc(owner.roles(), func(role string) bool { return slices.Contains(roles, role) })...)
	}
	for i, line := range slices.Concat(parsed.Stock, parsed.Derivatives) {
		date := strings.TrimSpace(line.Date)
		trades = append(trades, research.Trade{
			Public: f.Public,
			Date:   date[:min(len(date), len(time.DateOnly))], // some filers add an offset
			Name:   strings.Join(names, "; "), Role: strings.Join(roles, ", "), Code: line.Code,
			Shares: number(line.Shares), Price: number(line.Price), HeldAfter: number(line.HeldAfter),
			Derivative: i >= len(parsed.Stock), Planned: truth(parsed.Planned), Amendment: f.Form == "4/A", Filed: f.Date, Link: link,
		})
	}
	return trades, nil
}

func (o owner) roles() (roles []string) {
	if truth(o.Officer) {
		roles = append(roles, cmp.Or(strings.TrimSpace(o.Title), "Officer"))
	}
	if truth(o.Director) {
		roles = append(roles, "Director")
	}
	if truth(o.TenPercent) {
		roles = append(roles, "10% owner")
	}
	return roles
}

func truth(text string) bool {
	value, _ := strconv.ParseBool(strings.TrimSpace(text)) // absent means no
	return value
}

func number(text string) *market.Number {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return new(market.Number(value))
}
