package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/steps"
)

// subject is what a value can be the name of.
type subject string

const (
	aCatalog subject = "catalog"
	aPackage subject = "package"
	aChannel subject = "channel"
	aVersion subject = "version"
)

// subjects has the placeholders of phrases, and the columns of tables, whose values come from catalogs.
var subjects = map[string]subject{
	"C": aCatalog, "catalog": aCatalog,
	"P": aPackage, "Q": aPackage, "S": aPackage, "E": aPackage, "REQUIREMENTS": aPackage, "package": aPackage, "requires": aPackage,
	"CH": aChannel, "LIST": aChannel, "channel": aChannel,
	"V": aVersion, "OLD": aVersion, "RANGE": aVersion, "VERSIONS": aVersion, "SKIPS": aVersion,
	"version": aVersion, "replaces": aVersion, "skips": aVersion,
}

// wanted is the value at the cursor, with what the rest of its step or row says about it.
type wanted struct {
	subject subject
	given   map[subject]string
}

// cursorMark stands for the argument that is being typed. As a variable, it can be of any sort.
const cursorMark = "${cursor}"

func (s *server) completeArgument(ctx context.Context, d *document, written *step, cursor int) []completionItem {
	line := d.lines[written.line]
	open := strings.LastIndexByte(line[:cursor], '"') + 1
	end, closing := cursor, `"`
	if strings.Count(line[cursor:], `"`)%2 == 1 {
		end, closing = cursor+strings.IndexByte(line[cursor:], '"'), ""
	}
	text := strings.TrimSpace(line[written.start:open] + cursorMark + closing + line[end:])
	w := s.wantedIn(written, text)
	// In a list, only the item at the cursor is replaced.
	start := open + strings.LastIndexAny(line[open:cursor], ", ") + 1
	if comma := strings.IndexByte(line[cursor:end], ','); comma >= 0 {
		end = cursor + comma
	}
	return w.items(s.catalogsAt(ctx, d, written), d.span(written.line, start, end), closing)
}

// wantedIn finds the cursor's argument in the step that a text is, or else in those that it may become.
func (s *server) wantedIn(written *step, text string) wanted {
	hints := s.hintsFor(written, steps.Input{Text: text, UnderThen: written.UnderThen})
	for _, text := range append([]string{text}, hints...) {
		known := s.vocabulary.Match(text)
		if known == nil || !strings.Contains(text, cursorMark) {
			continue
		}
		w := wanted{given: map[subject]string{}}
		values := known.Pattern().FindStringSubmatch(s.vocabulary.Wording(text))
		for i, name := range known.Pattern().SubexpNames() {
			about := subjects[name]
			if name == "CHOICE" && strings.Contains(known.Phrase, `"V, V`) {
				about = aVersion
			} else if name == "NAME" && strings.HasPrefix(known.Phrase, "SUBJECT") {
				about = aPackage
			}
			if values[i] == cursorMark {
				w.subject = about
			} else if values[i] != name {
				w.given[about] = cmp.Or(w.given[about], values[i])
			}
		}
		return w
	}
	// Most claims start with their package.
	if strings.HasPrefix(text, `"`+cursorMark) {
		return wanted{subject: aPackage}
	}
	return wanted{}
}

func (s *server) completeCell(ctx context.Context, d *document, written *step, number, cursor int) []completionItem {
	line, header := d.lines[number], written.Table[0]
	column, row := len(cellsIn(line[:cursor])), cellsIn(line)
	if isHeader := d.steps[number-1] == written && written.line == number-1; isHeader || column >= len(header) || !strings.Contains(line[:cursor], "|") {
		return []completionItem{}
	}
	w := wanted{subject: subjects[strings.ToLower(header[column])], given: map[subject]string{}}
	if i := slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(name, "package") }); i >= 0 && i < len(row) {
		w.given[aPackage] = row[i]
	}
	start, end := strings.LastIndexAny(line[:cursor], "|, \t")+1, cursor+strings.IndexAny(line[cursor:]+" ", "|, \t")
	return w.items(s.catalogsAt(ctx, d, written), d.span(number, start, end), "")
}

func (w wanted) items(sources []cluster.Source, replaced span, closing string) []completionItem {
	items := []completionItem{}
	for _, name := range w.names(sources) {
		items = append(items, completionItem{
			Label: name, Kind: kindValue, Detail: string(w.subject), InsertTextFormat: formatPlain,
			TextEdit: textEdit{Range: replaced, NewText: name + closing},
		})
	}
	return items
}

// names lists the values that the catalogs have: versions from the highest down, and the rest in order.
func (w wanted) names(sources []cluster.Source) []string {
	var names []string
	for _, source := range sources {
		switch named := w.given[aCatalog]; {
		case w.subject == aCatalog:
			names = append(names, source.Name)
		case source.Content == nil || named != "" && named != source.Name:
		case w.subject == aPackage:
			names = append(names, source.Content.PackageNames()...)
		default:
			for _, pkg := range source.Content.Packages() {
				names = append(names, w.namesIn(pkg)...)
			}
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); w.subject == aVersion {
		slices.SortStableFunc(names, func(a, b string) int { return versions.Compare(b, a) })
	}
	return names
}

func (w wanted) namesIn(pkg *catalogs.Package) []string {
	if named := w.given[aPackage]; named != "" && named != pkg.Name {
		return nil
	}
	if w.subject == aChannel {
		return pkg.ChannelNames()
	}
	var names []string
	channel := pkg.Channel(w.given[aChannel])
	for _, bundle := range pkg.Bundles {
		inChannel := channel == nil || slices.ContainsFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Name == bundle.Name })
		if w.subject == aVersion && inChannel {
			names = append(names, bundle.Version)
		}
	}
	return names
}
