package render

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

	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/usertext"
)

// A page lists every entry, but holds the details of only the first ones as markup, which needs no script. The
// others' details are compressed in packs, which the script opens on demand. So a large page stays small and quick.
const (
	inlineBudget = 1 << 20
	// printedBudget is for the rows that print open, which a browser may be told to do as soon as it has the page.
	printedBudget = 16 << 20
	packSize      = 200
	openRows      = 10
	firstRows     = 300
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/parts.html
	partsMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
	//go:embed page/print.js
	printScript string
	//go:embed page/print.css
	printStyle string
)

// Template parses a part of the page, which can use the functions below and the template "figures" for graphs.
func Template(markup string) *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text":     func(text string) string { return usertext.PrintableLines(text) },
		"lines":    func(lines []string) string { return usertext.PrintableLines(lines...) },
		"heading":  func(text string) string { return usertext.Printable(strings.TrimSuffix(text, ":")) },
		"place":    Place,
		"duration": Rounded,
		"join":     strings.Join,
		"draw":     diagram.Draw,
		"noteY":    diagram.NoteY,
	}).Parse(markup + partsMarkup))
}

var pageTemplate = sync.OnceValue(func() *template.Template { return Template(pageMarkup) })

type page struct {
	*Report
	Differing, Step  int
	Facts, MoreFacts []Fact
	Rows             []pageRow
	Index            searchIndex
	// Packs are JSON arrays of details, compressed, in base64.
	Packs      []string
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type pageRow struct {
	Entry
	ID string
	// Printed rows are open on paper.
	Open, Later, Printed bool
	// Channel rows are those of the coverage.
	Channel bool
	// Markup is empty where the details are at Slot in Pack.
	Markup     template.HTML
	Pack, Slot int
}

func writeHTML(w io.Writer, r *Report) error {
	// Browsers hash a script with its line ends normalized, and a Windows checkout may have changed them.
	script := strings.ReplaceAll(pageScript+printScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Report: r, Step: firstRows,
		Style: template.CSS(pageStyle + printStyle), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	p.Facts, p.MoreFacts = r.Asked.foldedFacts()
	if err := p.addRows(); err != nil {
		return err
	}
	return pageTemplate().Execute(w, &p)
}

func (p *page) addRows() error {
	all, inlined := slices.Concat(p.with(broken), p.with(Failed), p.with(Warned), p.with(Skipped), p.with(Passed), p.Coverage.Channels), 0
	var pack []string
	ids := rowIDs{}
	for i, e := range all {
		var markup strings.Builder
		if err := e.writeDetails(&markup); err != nil {
			return err
		}
		if e.Differs {
			p.Differing++
		}
		p.Index.add(e)
		row := pageRow{Entry: e, ID: ids.next(e), Later: i >= firstRows, Channel: i >= len(p.Entries), Printed: e.Status == Failed || e.Status == broken || !p.Tests}
		if inlined < inlineBudget || row.Printed && inlined < printedBudget {
			inlined += markup.Len()
			row.Markup = template.HTML(markup.String())
			row.Open = row.Printed && i < openRows || e.Status == Partly && i < len(p.Entries)+openRows || len(all) == 1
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

func (e Entry) writeDetails(w io.Writer) error {
	if e.Details != nil {
		return e.Details(w)
	}
	return pageTemplate().ExecuteTemplate(w, "sections", e)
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
