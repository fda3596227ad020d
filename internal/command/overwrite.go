package command

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/report/ticket"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
)

// checkTarget refuses a report that would replace a file of the command line, or one that a step or a catalog's
// folder may hold. Those cannot be listed ahead, so they are told by their content.
func checkTarget(output reports.Output, line Line) error {
	refuse := func(what string) error {
		return fmt.Errorf("the %s report would overwrite %s, %s; name another file", output.Format, output.File, what)
	}
	info, err := os.Stat(output.File)
	switch {
	case err == nil && info.IsDir():
		return refuse("which is a folder")
	case err == nil && !info.Mode().IsRegular():
		return nil
	case slices.ContainsFunc(line.paths(), func(path string) bool { return sameFile(path, output.File) }):
		return refuse("which this command reads or writes")
	case err != nil:
		return nil //nolint:nilerr // There is nothing to lose, and writing will say what is wrong.
	case info.Mode().Perm()&0o200 == 0:
		return refuse("which is read-only")
	case info.Size() == 0 || output.Format == "extensions" && startsWith(output.File, ticket.ExtensionsHeader):
		return nil
	case output.Format != "feature" && strings.EqualFold(filepath.Ext(atomicfile.Target(output.File)), ".feature"):
		return refuse("which is a feature file")
	case filepath.Base(output.File) == ".indexignore" || holdsInput(output.File):
		return refuse("which holds a catalog, a manifest, an archive or a baseline")
	}
	return nil
}

func startsWith(path, prefix string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := bufio.NewReader(file).Peek(len(prefix)) // A shorter file is no matter.
	return string(head) == prefix
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	return a != "" && atomicfile.Target(a) == atomicfile.Target(b)
}

// inputFields are at the top of catalog blobs, Kubernetes objects, a bundle's metadata, ci.yaml and baselines, and
// of no report.
var inputFields = []string{"schema", "apiVersion", "annotations", "dependencies", "properties", "updateGraph", "accepted"}

// holdsInput says whether a file is an archive, or has a document that olmspec could read.
func holdsInput(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	text := bufio.NewReader(usertext.Decode(file))
	head, _ := text.Peek(512) // A shorter file is no matter.
	if bytes.IndexByte(head, 0) >= 0 {
		return true // No report has a NUL, and every archive's header has.
	}
	found := false
	if !bytes.HasPrefix(head, []byte("<")) {
		_ = documents.Each(text, new(documents.Budget), func(d documents.Document) error { // Text that does not parse is no input.
			var fields map[string]documents.Raw
			if found = d.Decode(&fields) == nil && slices.ContainsFunc(inputFields, func(name string) bool { return fields[name] != nil }); found {
				return io.EOF
			}
			return nil
		})
	}
	return found
}
