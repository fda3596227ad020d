package inventory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Stdin is the path that means standard input, which messages call stdinName.
const (
	Stdin     = "-"
	stdinName = "standard input"
)

// Reader reads the paths of one command line, and gathers the notes on them all.
type Reader struct {
	// Stdin is nil once it has been read, or if something else reads it.
	Stdin io.Reader

	notes usertext.Notes
	// passedOver is by what the places hold, such as "the kind Route (route.openshift.io/v1)".
	passedOver map[string][]string
}

// Read reads a file, a folder, an archive or Stdin. The first part is all that no kustomization builds.
func (r *Reader) Read(ctx context.Context, path string) ([]*Part, error) {
	loose := &Part{}
	if path == Stdin {
		stdin := r.Stdin
		if r.Stdin = nil; stdin == nil {
			return nil, errors.New("only one file or catalog can come from standard input")
		}
		return []*Part{loose}, r.readStream(ctx, loose, stdinName, stdin, false)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && isKustomizationFile(path):
		path = filepath.Dir(path)
	case !info.IsDir():
		return []*Part{loose}, r.readFile(ctx, loose, path, false)
	}
	if kustomizationIn(path) == "" {
		return r.readFolder(ctx, path)
	}
	built := r.build(path)
	return []*Part{loose, built}, built.Fault
}

// readFolder builds the kustomizations that are no other's base, and reads the files outside them all.
func (r *Reader) readFolder(ctx context.Context, root string) ([]*Part, error) {
	loose := &Part{}
	var kustomizations []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, filepath.FromSlash(name))
		switch {
		case err != nil:
			return &usertext.Error{File: path, Err: err}
		case ctx.Err() != nil:
			return ctx.Err()
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() && dump.IsLayout(path):
			if err := r.readDump(ctx, loose, path); err != nil {
				return err
			}
			return fs.SkipDir
		case entry.IsDir() && kustomizationIn(path) != "":
			kustomizations = append(kustomizations, path)
		case !entry.IsDir() && !isBelow(path, kustomizations):
			return r.readFound(ctx, loose, path)
		}
		return nil
	})
	parts := []*Part{loose}
	if err != nil {
		return nil, err
	}
	for _, folder := range overlays(kustomizations) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		parts = append(parts, r.build(folder))
	}
	return parts, nil
}

func isBelow(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder+string(filepath.Separator)) })
}

// mayBeManifests matches the names of saved output and of templates.
var mayBeManifests = regexp.MustCompile(`\.(txt|out|tpl|j2)$|\.(ya?ml|json)\.`)

// readFound reads a file that was found in a folder, if it may hold manifests.
func (r *Reader) readFound(ctx context.Context, into *Part, path string) error {
	name := strings.ToLower(filepath.Base(path))
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		r.passOver("a link to a folder", path)
	case strings.HasPrefix(name, "._"):
	case slices.Contains([]string{".gz", ".tgz", ".tar", ".zip"}, filepath.Ext(name)):
		r.passOver("an archive in a folder", path)
	case !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
		if mayBeManifests.MatchString(name) {
			r.passOver("a file whose name does not end in .yaml, .yml or .json", path)
		}
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return r.readFile(ctx, into, path, true)
	}
	return nil
}

func (r *Reader) readFile(ctx context.Context, into *Part, path string, found bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.readStream(ctx, into, path, file, found)
}

var (
	// storedMark matches a field that only an API server writes.
	storedMark = regexp.MustCompile(`(?m)(^ +|")resourceVersion"?: *"\d`)
	// olmMark matches the API version of what may ask for an operator, and sideMark the other kinds that are read.
	olmMark  = regexp.MustCompile(`(operators\.coreos\.com|olm\.operatorframework\.io|policy\.open-cluster-management\.io)/v\d`)
	sideMark = regexp.MustCompile(`kind"?: *"?(Namespace|ClusterVersion|ClusterOperator)\b`)
)

// isRelevant is false for a chart's template too, unless an operator could be missed for that.
func isRelevant(text []byte) bool {
	return olmMark.Match(text) || sideMark.Match(text) && !bytes.Contains(text, []byte("{{"))
}

// readStream reads manifests as strictly as kubectl does, and a dump as leniently as "olmspec import" does. A file that
// was only found may be anything, such as a chart's values, so it has to mention a kind that is read.
func (r *Reader) readStream(ctx context.Context, into *Part, name string, stream io.Reader, found bool) error {
	entries, content, err := archive.Open(stream)
	if entries != nil {
		if name == stdinName {
			return errors.New("an archive cannot come from standard input; name its file")
		}
		return r.readDump(ctx, into, name)
	}
	var text []byte
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(usertext.Decode(content), dump.MaxFileSize+1))
	}
	switch {
	case err != nil:
		return usertext.InFile(name, err)
	case len(text) > dump.MaxFileSize:
		return &usertext.Error{File: name, Err: fmt.Errorf("the file is larger than the limit of %d MiB", dump.MaxFileSize>>20)}
	case found && !isRelevant(text):
		r.passOver("a file with nothing of OLM", name)
		return nil
	case bytes.Contains(text, []byte("resourceVersion")) && storedMark.Match(text):
		return dump.EachIn(text, name, func(d dump.Document) error { return r.takeDumped(into, d) })
	}
	documents, err := manifest.ParseUnnamed(name, text)
	for i := 0; i < len(documents) && err == nil; i++ {
		at := Document{File: name, Line: documents[i].Line}
		if err = r.take(into, at, documents[i].Object); err != nil {
			err = at.Fault(err)
		}
	}
	return err
}

func (r *Reader) readDump(ctx context.Context, into *Part, path string) error {
	warnings, err := dump.Each(ctx, path, func(d dump.Document) error { return r.takeDumped(into, d) })
	for _, warning := range warnings {
		r.notes.AddOncef("%s.", warning)
	}
	return err
}

// takeDumped decodes only the kinds that are read, so never a Secret.
func (r *Reader) takeDumped(into *Part, d dump.Document) error {
	at, obj := Document{File: d.File, Line: d.Line}, &unstructured.Unstructured{}
	obj.SetAPIVersion(d.APIVersion)
	obj.SetKind(d.Kind)
	switch {
	case d.Kind == "" && olmMark.MatchString(d.APIVersion):
		return errUnnamed
	case d.Kind == "" || strings.HasSuffix(d.Kind, "List"):
		return nil
	case !isRead(obj) && !d.TellsVersion():
		r.passOverKind(at, obj)
		return nil
	}
	encoded, err := d.JSON()
	if err == nil {
		err = obj.UnmarshalJSON(encoded)
	}
	if err != nil {
		return err
	}
	return r.take(into, at, obj)
}
