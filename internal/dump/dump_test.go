package dump_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/object"
)

func subscription(name string) string {
	return fmt.Sprintf(`{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription",
	"metadata": {"name": %q, "namespace": "secrets"}, "spec": {"name": "wiki", "source": "shop"}}`, name)
}

// unreadable would be an error, if it were parsed.
const unreadable = "operators.coreos.com/v1: [\n"

func mustGather() fstest.MapFS {
	files := fstest.MapFS{}
	for path, text := range map[string]string{
		"namespaces/secrets/operators.coreos.com/subscriptions/secrets.yaml": "---\n" + subscription("secrets"),
		"namespaces/secrets/operators.coreos.com/operatorgroups.yaml":        "kind: OperatorGroupList\nitems:\n- {apiVersion: operators.coreos.com/v1alpha2, kind: OperatorGroup, metadata: {name: g, namespace: secrets}}",
		"namespaces/secrets/operators.coreos.com/clusterserviceversions/c.yaml": "{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, " +
			"metadata: {name: c, namespace: secrets, labels: {olm.copiedFrom: other}}, status: {reason: Copied}}",
		"cluster-scoped-resources/olm.operatorframework.io/clustercatalogs/k.yaml": "{apiVersion: olm.operatorframework.io/v1, kind: ClusterCatalog, metadata: {name: k}}",
		"cluster-scoped-resources/operators.coreos.com/operators/wiki.yaml":        "{apiVersion: operators.coreos.com/v1, kind: Operator, metadata: {name: wiki}}",
		"namespaces/olm/pods/shop-x/shop-x.yaml": "{apiVersion: v1, kind: Pod, metadata: {namespace: olm, labels: {olm.catalogSource: shop}}, " +
			"status: {initContainerStatuses: [{name: extract-content, imageID: 'index@sha256:1'}], containerStatuses: [{imageID: 'opm@sha256:2'}]}}",
		"namespaces/olm/pods/shop-x/registry/registry/logs/current.log":        unreadable,
		"namespaces/olm/core/secrets.yaml":                                     unreadable,
		"namespaces/olm/core/secrets/pull.yaml":                                unreadable,
		"namespaces/secrets/operators.coreos.com/subscriptions/._secrets.yaml": unreadable,
		"extra/Secrets.yaml":                                                   unreadable,
		"etcd_info/member_list.json":                                           "{ not JSON",
	} {
		files["must-gather.local.1/image-sha256-0/"+path] = &fstest.MapFile{Data: []byte(text), Mode: 0o600}
	}
	return files
}

func save(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func namesIn(t *testing.T, path string) (*dump.Dump, string) {
	t.Helper()
	d, err := dump.Read(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, obj := range d.Objects {
		names = append(names, obj.GetName())
	}
	return d, strings.Join(names, " ")
}

func TestAMustGatherReadsAlikeInEveryForm(t *testing.T) {
	folder := t.TempDir()
	var tarred, gzipped, zipped bytes.Buffer
	tarWriter, gzipWriter, zipWriter := tar.NewWriter(&tarred), gzip.NewWriter(&gzipped), zip.NewWriter(&zipped)
	err := errors.Join(os.CopyFS(folder, mustGather()), tarWriter.AddFS(mustGather()), tarWriter.Close(), zipWriter.AddFS(mustGather()), zipWriter.Close())
	_, gzipErr := gzipWriter.Write(tarred.Bytes())
	if err := errors.Join(err, gzipErr, gzipWriter.Close()); err != nil {
		t.Fatal(err)
	}
	for form, path := range map[string]string{"folder": folder, "tar": save(t, tarred.Bytes()), "tar.gz": save(t, gzipped.Bytes()), "zip": save(t, zipped.Bytes())} {
		d, names := namesIn(t, path)
		if names != "k g secrets" || !maps.Equal(d.CatalogImages, map[object.Ref]string{object.CatalogSource.Ref("olm", "shop"): "index@sha256:1"}) {
			t.Errorf("%s: the objects are %q, and the images %v", form, names, d.CatalogImages)
		}
	}
	if _, err := dump.Read(t.Context(), save(t, gzipped.Bytes()[:gzipped.Len()*3/4])); err == nil {
		t.Error("an archive that is cut off was accepted")
	}
}

func TestTextReadsAlikeInEveryForm(t *testing.T) {
	a, b := subscription("a"), subscription("b")
	// Decoding this Secret's fields would fail.
	const secret = "{apiVersion: v1, kind: Secret, data: {x: !!binary '%', x: again}}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + b)
	for form, text := range map[string]string{
		"documents":      "# note\n---\n" + a + "\n---\n" + secret + "\n---\n" + b + "\n---\n",
		"a YAML List":    "\ufeffapiVersion: v1\r\nitems: [" + a + ", " + secret + ", " + b + "]\r\nkind: List\r\n",
		"appended Lists": "apiVersion: v1\nitems: [" + a + "]\nkind: List\napiVersion: v1\nitems: [" + b + "]\nkind: List\n",
		"a JSON List":    `{"apiVersion": "v1", "items": [` + a + "," + b + `], "kind": "List"}`,
		"UTF-16 JSON":    utf16,
	} {
		if _, names := namesIn(t, save(t, []byte(text))); names != "a b" {
			t.Errorf("%s: the objects are %q", form, names)
		}
	}
}

func tarOf(t *testing.T, header tar.Header, content string) string {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&header); err != nil {
		t.Fatal(err)
	}
	_, _ = w.Write([]byte(content))
	_ = w.Close() // It may be short on purpose.
	return archive.String()
}

func TestBadInputIsRefusedWithItsPlace(t *testing.T) {
	const inLayout = "namespaces/n/operators.coreos.com/subscriptions/s.yaml"
	for _, c := range [][2]string{
		{"", "there is no Subscription"},
		{"a: b\n c: d\n", "dump: bad yaml: line 2"},
		{subscription("a") + "\n{\"a\":\n,}", "dump:4: bad JSON"},
		{"apiVersion: v1\nitems:\n- " + subscription("a"), "cut off"},
		{"kind: List\nitems:\n- " + subscription("../../a"), `dump:3: Subscription "../../a": Kubernetes allows no such name`},
		{`{"kind": "List", "items": [` + subscription("a") + ",\n" + strings.Replace(subscription("b"), "secrets", "$(x)", 1) + "]}", `dump:3: Subscription "b": "$(x)" is no name`},
		{strings.Replace(subscription("a"), `"source"`, `"sauce"`, 1), "spec.source"},
		{"\xfd7zXZ\x00", "unpack this one"},
		{tarOf(t, tar.Header{Name: inLayout, Size: 1 << 30}, ""), "limit of 256 MiB"},
		{tarOf(t, tar.Header{Name: "huge.log", Size: 1 << 40}, ""), "limit of 64 GiB"},
		{tarOf(t, tar.Header{Name: inLayout, Typeflag: tar.TypeSymlink, Linkname: save(t, []byte(subscription("a")))}, ""), "there is no Subscription"},
	} {
		if _, err := dump.Read(t.Context(), save(t, []byte(c[0]))); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q: the error is %v, want %q", c[0], err, c[1])
		}
	}
}

func TestAnArchiveIsNeverUnpacked(t *testing.T) {
	text := subscription("a")
	path := save(t, []byte(tarOf(t, tar.Header{Name: "../outside.yaml", Size: int64(len(text))}, text)))
	t.Chdir(filepath.Dir(path))
	if _, names := namesIn(t, path); names != "a" {
		t.Errorf("the objects are %q", names)
	}
	if found, _ := filepath.Glob("../*"); slices.Contains(found, filepath.Join("..", "outside.yaml")) {
		t.Error("the entry was written")
	}
}
