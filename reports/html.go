package reports

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
)

// A page lists every scenario, but holds the details of only the first ones as markup, which needs no script. The
// others' details are compressed in packs, which the script opens on demand. So a large page stays small and quick.
const (
	inlineBudget = 1 << 20
	packSize     = 200
	openFailures = 10
	firstRows    = 300
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/details.html
	detailsMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text":     func(text string) string { return printableLines(text) },
		"lines":    func(lines []string) string { return printableLines(lines...) },
		"duration": rounded,
		"noteY":    func(i int) int { return 40 + 13*i },
	}).Parse(pageMarkup + detailsMarkup))
})

type page struct {
	*Results
	Heading, Summary, Plural string
	Verdict                  Status
	Differing, Step          int
	Rows                     []pageRow
	// Packs are JSON arrays of details, compressed, in base64.
	Packs      []string
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type pageRow struct {
	*Scenario
	Title, Place, Note string
	// Keywords is what the filter searches, besides the row's own text.
	Keywords             string
	Differs, Open, Later bool
	// Details is empty where they are at Slot in Pack.
	Details    template.HTML
	Pack, Slot int
}

func writeHTML(w io.Writer, results *Results, _ Style) error {
	// Browsers hash a script with its line ends normalized, and a Windows checkout may have changed them.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Results: results, Heading: results.title(), Summary: results.summary(), Plural: results.noun() + "s",
		Verdict: results.status(), Step: firstRows,
		Style: template.CSS(pageStyle), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if err := p.addRows(); err != nil {
		return err
	}
	return pageTemplate().Execute(w, &p)
}

func (p *page) addRows() error {
	otherAPIs := map[*Scenario][]*Scenario{}
	for _, runs := range p.apiDifferences() {
		for _, run := range runs {
			otherAPIs[run] = runs
		}
	}
	p.Differing = len(otherAPIs)
	all := p.all()
	inlined := 0
	var pack []string
	for i, s := range slices.Concat(withStatus(all, Failed), withStatus(all, Skipped), withStatus(all, Passed)) {
		var markup strings.Builder
		if err := pageTemplate().ExecuteTemplate(&markup, "details", detailsOf(p.Results, s, otherAPIs[s])); err != nil {
			return err
		}
		row := pageRow{
			Scenario: s, Title: s.title(), Place: place(s.File, s.faultLine()), Note: s.headline() + s.SkipReason,
			Keywords: strings.Join(slices.Concat([]string{s.Feature, s.Rule}, s.Tags, s.Variants), " "),
			Differs:  otherAPIs[s] != nil, Later: i >= firstRows,
		}
		if inlined < inlineBudget {
			inlined += markup.Len()
			row.Details = template.HTML(markup.String())
			row.Open = s.Status == Failed && i < openFailures || len(all) == 1
		} else {
			row.Pack, row.Slot = len(p.Packs), len(pack)
			pack = append(pack, markup.String())
		}
		p.Rows = append(p.Rows, row)
		if len(pack) == packSize || len(pack) > 0 && i == len(all)-1 {
			if err := p.addPack(pack); err != nil {
				return err
			}
			pack = nil
		}
	}
	return nil
}

func (p *page) addPack(details []string) error {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(compressor)
	encoder.SetEscapeHTML(false)
	err := errors.Join(encoder.Encode(details), compressor.Close())
	p.Packs = append(p.Packs, base64.StdEncoding.EncodeToString(packed.Bytes()))
	return err
}
