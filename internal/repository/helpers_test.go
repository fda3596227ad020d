package repository_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository"
)

// files are texts by path.
type files map[string]string

func (f files) with(others ...files) files {
	all := maps.Clone(f)
	for _, other := range others {
		maps.Copy(all, other)
	}
	return all
}

// edited replaces a text that one file has.
func (f files) edited(file, old, replacement string) files {
	if !strings.Contains(f[file], old) {
		panic(file + " lacks " + old)
	}
	return f.with(files{file: strings.Replace(f[file], old, replacement, 1)})
}

// csv has its version on line 6, and further lines of spec from line 7 on.
func csv(pkg, version string, spec ...string) string {
	text := fmt.Sprintf("apiVersion: operators.coreos.com/v1alpha1\nkind: ClusterServiceVersion\nmetadata:\n  name: %s.v%s\nspec:\n  version: %[2]s\n", pkg, version)
	for _, line := range spec {
		text += "  " + line + "\n"
	}
	return text
}

func annotations(pkg string, further ...string) string {
	return "annotations:\n  operators.operatorframework.io.bundle.package.v1: " + pkg +
		"\n  operators.operatorframework.io.bundle.channels.v1: stable\n  " + strings.Join(further, "\n  ") + "\n"
}

func bundle(dir, pkg, version string, spec ...string) files {
	return files{dir + "/manifests/csv.yaml": csv(pkg, version, spec...), dir + "/metadata/annotations.yaml": annotations(pkg)}
}

func crd(kind string) string {
	return fmt.Sprintf("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: %ss.example.com\n"+
		"spec:\n  group: example.com\n  names: {kind: %s, plural: %[1]ss}\n  versions:\n  - name: v1\n", strings.ToLower(kind), kind)
}

// chain gives the entries of a channel in which each version replaces the one before it.
func chain(indent string, versions []string) (text string) {
	for i, version := range versions {
		if text += indent + "- name: loom.v" + version + "\n"; i > 0 {
			text += indent + "  replaces: loom.v" + versions[i-1] + "\n"
		}
	}
	return text
}

func imageOf(version string) string {
	return "example.invalid/loom@sha256:" + strings.ReplaceAll(version, ".", "") + strings.Repeat("0", 61)
}

// rendered is a catalog of loom. Its first entry is on line 9.
func rendered(versions ...string) string {
	text := "schema: olm.package\nname: loom\ndefaultChannel: stable\n---\nschema: olm.channel\npackage: loom\nname: stable\nentries:\n" + chain("", versions)
	for _, version := range versions {
		text += fmt.Sprintf("---\nschema: olm.bundle\npackage: loom\nname: loom.v%s\nimage: %s\nproperties:\n- type: olm.package\n  value: {packageName: loom, version: %[1]s}\n", version, imageOf(version))
	}
	return text
}

// basic is the template of rendered. Its first entry is on line 10.
func basic(versions ...string) string {
	text := "schema: olm.template.basic\nentries:\n- schema: olm.package\n  name: loom\n  defaultChannel: stable\n" +
		"- schema: olm.channel\n  package: loom\n  name: stable\n  entries:\n" + chain("  ", versions)
	for _, version := range versions {
		text += "- schema: olm.bundle\n  image: " + imageOf(version) + "\n"
	}
	return text
}

// workTree is a folder, and a git repository once something is committed.
type workTree struct {
	*testing.T
	dir string
}

func write(t *testing.T, all files) workTree {
	t.Helper()
	w := workTree{t, t.TempDir()}
	w.write(all)
	return w
}

func (w workTree) write(all files) {
	w.Helper()
	for name, text := range all {
		file := filepath.Join(w.dir, name)
		w.must(os.MkdirAll(filepath.Dir(file), 0o755))
		w.must(os.WriteFile(file, []byte(text), 0o644))
	}
}

func (w workTree) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w workTree) git(input string, args ...string) {
	w.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Env = w.dir, strings.NewReader(input), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("git %v: %v\n%s\n%s", args, err, out, input)
	}
}

func (w workTree) commit(tags ...string) workTree {
	w.Helper()
	w.git("", "init", "-q", "-b", "main", "--template=")
	w.git("", "add", "-A")
	w.git("", "commit", "-q", "--allow-empty", "-m", "change")
	for _, tag := range tags {
		w.git("", "tag", tag)
	}
	return w
}

func (w workTree) open(options repository.Options) *repository.Repository {
	w.Helper()
	r, err := repository.Open(w.Context(), w.dir, options)
	w.must(err)
	w.Cleanup(r.Close)
	return r
}

func (w workTree) load(r *repository.Repository, pkg string) *repository.Package {
	w.Helper()
	p, err := r.Load(w.Context(), pkg)
	w.must(err)
	return p
}

func (w workTree) loom() *repository.Package {
	w.Helper()
	return w.load(w.open(repository.Options{}), "loom")
}

// graph words a package's channels. A version is followed by what it replaces (<) and skips (~), and by * if it has no manifests.
func graph(p *catalogs.Package) string {
	short := func(name string) string { return strings.TrimPrefix(name, p.Name+".v") }
	var words []string
	for _, channel := range p.Channels {
		words = append(words, channel.Name+":")
		for _, entry := range channel.Entries {
			word := short(entry.Name)
			if b := p.Bundle(entry.Name); b == nil || !b.HasManifests() {
				word += "*"
			}
			if entry.Replaces != "" {
				word += "<" + short(entry.Replaces)
			}
			for _, skipped := range entry.Skips {
				word += "~" + short(skipped)
			}
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// worlds words each world, and then each fault.
func worlds(p *repository.Package) (lines []string) {
	for _, w := range p.Worlds {
		words := []string{"", w.Name, []string{"", "rendered", "next"}[w.Edition], graph(w.Catalog.Package(p.Name))}
		if w.Platform.Named() {
			words[0] = w.Platform.Version()
		}
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
	}
	for _, fault := range p.Faults {
		lines = append(lines, fmt.Sprintf("fault %s:%d", fault.File, fault.Line))
	}
	return lines
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func noted(t *testing.T, p *repository.Package, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(p.Notes, "\n"), text) {
		t.Errorf("no note has %q: %q", text, p.Notes)
	}
}
