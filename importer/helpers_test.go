package importer_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// recording is a back end that remembers the catalogs, as a support engineer would have to get them.
type recording struct {
	cluster.Backend
	sources map[string]cluster.Source
}

type recordedCluster struct {
	cluster.Cluster
	sources map[string]cluster.Source
}

func (r recording) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	c, err := r.Backend.Open(ctx, options)
	return recordedCluster{c, r.sources}, err
}

func (c recordedCluster) Publish(ctx context.Context, sources ...cluster.Source) error {
	for _, source := range sources {
		c.sources[source.Name] = source
	}
	return c.Cluster.Publish(ctx, sources...)
}

// inspect writes a cluster's objects as "oc adm inspect" does, without what only olmspec's back ends know, and
// renders its catalogs.
func inspect(ctx context.Context, t testing.TB, api cluster.API) importer.Options {
	t.Helper()
	c, dir := runner.Cluster(ctx).(recordedCluster), t.TempDir()
	options := importer.Options{Dumps: []string{filepath.Join(dir, "inspect")}, Catalogs: map[string]string{}, Out: filepath.Join(dir, "out")}
	for _, kind := range object.KnownKinds() {
		if !strings.Contains(kind.Group, "operator") || !api.Serves(kind) {
			continue
		}
		for _, obj := range must(c.List(ctx, kind, "")) {
			fields := must(object.Unstructured(obj))
			annotations := fields.GetAnnotations()
			delete(annotations, cluster.CatalogAnnotation)
			delete(annotations, cluster.PackageAnnotation)
			fields.SetAnnotations(annotations)
			scope := "cluster-scoped-resources"
			if kind.Namespaced {
				scope = "namespaces/" + obj.GetNamespace()
			}
			write(t, filepath.Join(options.Dumps[0], scope, kind.Group, kind.Plural, obj.GetName()+".yaml"), string(must(yaml.Marshal(fields.Object))))
		}
	}
	for name, source := range c.sources {
		options.Catalogs[name] = write(t, filepath.Join(dir, name+".json"), scenariotext.Content(source.Content))
	}
	return options
}

// mustImport also runs what was written.
func mustImport(t testing.TB, options importer.Options) importer.Diagnosis {
	t.Helper()
	report, err := importer.Import(t.Context(), options)
	if err != nil {
		t.Fatalf("%v\n%v", err, report)
	}
	t.Log(report)
	if len(report.Diagnoses) != 1 {
		t.Fatalf("there are %d diagnoses", len(report.Diagnoses))
	}
	results := must(runner.Run(t.Context(), runner.Options{Paths: []string{options.Out}}))
	if results.Count(reports.Passed) != len(results.Scenarios) {
		t.Error(runtest.Text(t, results))
	}
	return report.Diagnoses[0]
}

// mustMinimize checks that the scenario is short, and has none of the given names.
func mustMinimize(t testing.TB, options importer.Options, names ...string) {
	t.Helper()
	options.Out, options.Minimize = t.TempDir(), true
	files := mustImport(t, options).Files
	text := string(must(os.ReadFile(files[0])))
	t.Log(text)
	if lines := strings.Count(text, "\n"); len(files) != 1 || lines > 25 {
		t.Errorf("the files are %v, and the first has %d lines", files, lines)
	}
	for _, name := range names {
		if strings.Contains(text, name) {
			t.Errorf("the minimized scenario has the name %q", name)
		}
	}
}
