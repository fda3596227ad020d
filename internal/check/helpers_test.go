package check

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/reports"
)

// tree has the texts of files, by path.
type tree map[string]string

func join(trees ...tree) tree {
	all := tree{}
	for _, files := range trees {
		maps.Copy(all, files)
	}
	return all
}

// with replaces texts, given as old and new in turn, in the first file that has each.
func (files tree) with(oldAndNew ...string) tree {
	files = maps.Clone(files)
	paths := slices.Sorted(maps.Keys(files))
	for edit := range slices.Chunk(oldAndNew, 2) {
		path := paths[slices.IndexFunc(paths, func(path string) bool { return strings.Contains(files[path], edit[0]) })]
		files[path] = strings.Replace(files[path], edit[0], edit[1], 1)
	}
	return files
}

const csvText = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: PACKAGE.vVERSION
  annotations:
    createdAt: yesterday
spec:
  version: VERSION
  replaces: REPLACES
  displayName: An operator
  customresourcedefinitions:
    owned:
    - {kind: Thread, name: threads.PACKAGE.example.com, version: v1}
  installModes:
  - {type: OwnNamespace, supported: true}
  - {type: AllNamespaces, supported: true}
  install:
    strategy: deployment
    spec:
      clusterPermissions:
      - serviceAccountName: PACKAGE
        rules:
        - {apiGroups: [""], resources: [pods], verbs: [get, list]}
      deployments:
      - name: PACKAGE
        spec:
          selector:
            matchLabels: {app: PACKAGE}
          template:
            metadata:
              labels: {app: PACKAGE}
            spec:
              serviceAccountName: PACKAGE
              containers:
              - {name: manager, image: "example.invalid/PACKAGE:VERSION"}
`

const crdText = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: threads.PACKAGE.example.com
spec:
  group: PACKAGE.example.com
  names: {kind: Thread, plural: threads}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          length: {type: integer}
`

const annotationsText = `annotations:
  operators.operatorframework.io.bundle.mediatype.v1: registry+v1
  operators.operatorframework.io.bundle.package.v1: PACKAGE
  operators.operatorframework.io.bundle.channels.v1: stable
  operators.operatorframework.io.bundle.channel.default.v1: stable
  com.redhat.openshift.versions: v4.20-v4.21
`

func bundleIn(dir, pkg, version, replaces string) tree {
	if replaces != "" {
		replaces = "  replaces: " + pkg + ".v" + replaces + "\n"
	}
	fill := strings.NewReplacer("PACKAGE", pkg, "VERSION", version, "  replaces: REPLACES\n", replaces).Replace
	return tree{dir + "/manifests/a.clusterserviceversion.yaml": fill(csvText), dir + "/manifests/crd.yaml": fill(crdText), dir + "/metadata/annotations.yaml": fill(annotationsText)}
}

// release is a bundle folder of loom, which is the package of most tests.
func release(version, replaces string) tree {
	return bundleIn("operators/loom/"+version, "loom", version, replaces)
}

// catalog is a file-based catalog of loom for a release of OpenShift. Each channel is its name and then its entries,
// such as "stable 1.0.0 1.1.0<1.0.0", where "<" is for replaces. The first is the default.
func catalog(openShift string, channels ...string) tree {
	text := "schema: olm.package\nname: loom\ndefaultChannel: " + strings.Fields(channels[0])[0] + "\n"
	var versions []string
	for _, channel := range channels {
		words := strings.Fields(channel)
		text += "---\nschema: olm.channel\npackage: loom\nname: " + words[0] + "\nentries:\n"
		for _, entry := range words[1:] {
			version, replaces, _ := strings.Cut(entry, "<")
			if text, versions = text+"- name: loom.v"+version+"\n", append(versions, version); replaces != "" {
				text += "  replaces: loom.v" + replaces + "\n"
			}
		}
	}
	for _, version := range slices.Compact(slices.Sorted(slices.Values(versions))) {
		text += strings.ReplaceAll(`---
schema: olm.bundle
package: loom
name: loom.vVERSION
image: example.invalid/loom-bundle:VERSION
properties:
- {type: olm.package, value: {packageName: loom, version: VERSION}}
`, "VERSION", version)
	}
	return tree{"catalogs/v" + openShift + "/loom/catalog.yaml": text}
}

func write(t *testing.T, files tree) {
	t.Helper()
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func git(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

// inFolder moves the test into a new folder with the files.
func inFolder(t *testing.T, files tree) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, files)
}

// inChange moves the test into a repository whose one commit has the base, and whose work tree has what it becomes.
func inChange(t *testing.T, base, now tree) {
	t.Helper()
	inFolder(t, base)
	git(t, "init", "--quiet")
	git(t, "add", ".")
	git(t, "commit", "--quiet", "--message", "Base")
	for path := range base {
		if _, stays := now[path]; !stays {
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(t, now)
}

func run(t *testing.T, options Options) *Result {
	t.Helper()
	options.Dir = "."
	result, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *Result) as(t *testing.T, format string) string {
	t.Helper()
	var text strings.Builder
	if err := r.Write(&text, format, reports.Style{}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// expect compares the causes, each as "error stranded", and looks for texts in the report.
func (r *Result) expect(t *testing.T, causes string, texts ...string) {
	t.Helper()
	var found []string
	for _, cause := range r.Causes {
		found = append(found, fmt.Sprintf("%s %s", cause.Severity(), cause.Kind))
	}
	text := r.as(t, "text")
	if got := strings.Join(found, ", "); got != causes {
		t.Fatalf("found %q, want %q:\n%s", got, causes, text)
	}
	for _, want := range texts {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}
}

// lineOf is the text of the line that a case points at.
func lineOf(t *testing.T, c report.Case) string {
	t.Helper()
	text, err := os.ReadFile(c.File)
	if err != nil || c.Line < 1 {
		t.Fatalf("%s:%d is no line: %v", c.File, c.Line, err)
	}
	return strings.Split(string(text), "\n")[c.Line-1]
}
