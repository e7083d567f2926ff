// Package sectest serves the SEC's EDGAR on loopback.
package sectest

import (
	"fmt"
	"net/http"
	"testing"

	"wick/internal/research/researchtest"
)

// Contact is an address that the server accepts. It refuses a caller who gives none.
const Contact = "trader@mail.example"

// FormPath is where Acme's own Form 4 is served.
const FormPath = "/Archives/edgar/data/4242/000000000126000003/form.xml"

// Start serves ACME's filings until the test ends: its own Form 4, one that it filed as an owner of another, and three 8-Ks.
func Start(t testing.TB) *researchtest.Server {
	s := researchtest.Start(t, "sec", researchtest.Require("User-Agent", "@", http.StatusForbidden))
	s.Reply("/files/company_tickers.json", `{"0":{"cik_str":4242,"ticker":"ACME","title":"Acme Corp"}}`)
	s.Reply("/submissions/CIK0000004242.json", `{"filings":{"recent":{
		"accessionNumber":["0000000001-26-000003","0000000001-26-000002","0000000001-26-000001","0000000001-26-000004","0000000001-26-000005"],
		"form":["4","4","8-K","8-K","8-K"],
		"filingDate":["2026-05-07","2026-05-01","2026-04-28","2026-04-03","2026-02-20"],
		"acceptanceDateTime":["2026-05-07T17:05:00.000Z","","2026-04-28T07:00:00.000Z","",""],
		"items":["","","2.02,9.01","2.02","5.02"],
		"primaryDocument":["xslF345X05/form.xml","xslF345X05/form.xml","results.htm","early.htm","board.htm"]}}}`)
	s.Reply(FormPath, Form(4242, Line("S", "<value>1000</value>", "<value>50</value>")+Line("S", "<value>500</value>", "<value>50.5</value>")+
		Line("A", "<value>300.5</value>", `<footnoteId id="F1"/>`)))
	s.Reply("/Archives/edgar/data/4242/000000000126000002/form.xml", Form(7, Line("P", "<value>9</value>", "<value>9</value>")))
	return s
}

// Form writes Rhoda Runner's Form 4 on an issuer, with some lines.
func Form(issuer int, lines string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="ISO-8859-1"?><ownershipDocument><issuer><issuerCik>%010d</issuerCik></issuer>
		<reportingOwner><reportingOwnerId><rptOwnerName>Runner Rhoda B.</rptOwnerName></reportingOwnerId><reportingOwnerRelationship>
		<isDirector>true</isDirector><isOfficer>1</isOfficer><isTenPercentOwner>0</isTenPercentOwner><officerTitle>CEO</officerTitle>
		</reportingOwnerRelationship></reportingOwner><aff10b5One>1</aff10b5One><nonDerivativeTable>%s</nonDerivativeTable></ownershipDocument>`, issuer, lines)
}

// Line writes a transaction of 5 May 2026. Shares and price are the content of their elements.
func Line(code, shares, price string) string {
	return fmt.Sprintf(`<nonDerivativeTransaction><transactionDate><value>2026-05-05-04:00</value></transactionDate>
		<transactionCoding><transactionCode>%s</transactionCode></transactionCoding><transactionAmounts><transactionShares>%s</transactionShares>
		<transactionPricePerShare>%s</transactionPricePerShare></transactionAmounts></nonDerivativeTransaction>`, code, shares, price)
}
