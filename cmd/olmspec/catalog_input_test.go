package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
)

// archivesOf returns a folder as a tar.gz and as a zip archive.
func archivesOf(t *testing.T, dir string) (tarred, zipped string) {
	t.Helper()
	var tarBytes, zipBytes bytes.Buffer
	gzipWriter, zipWriter := gzip.NewWriter(&tarBytes), zip.NewWriter(&zipBytes)
	tarWriter := tar.NewWriter(gzipWriter)
	if err := errors.Join(tarWriter.AddFS(os.DirFS(dir)), tarWriter.Close(), gzipWriter.Close(), zipWriter.AddFS(os.DirFS(dir)), zipWriter.Close()); err != nil {
		t.Fatal(err)
	}
	return tarBytes.String(), zipBytes.String()
}

func piped(t *testing.T, stdin, args string) invocation {
	t.Helper()
	var output strings.Builder
	code := execute(t.Context(), strings.Fields(args), strings.NewReader(stdin), &output, &output)
	return invocation{code, output.String()}
}

func TestEveryCommandTakesEveryFormOfCatalog(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	dump, shop := contentOf(t, "../../fixtures/dumps/cluster.yaml"), contentOf(t, "../../fixtures/dumps/shop.json")
	inFolderWith(t, "shop/all.json", shop)
	tarred, zipped := archivesOf(t, "shop")
	_, pushed, _ := runCatalog(t, "", "build", "shop=shop", "--repository", server.Listener.Addr().String(), "--push")
	words := strings.Fields(pushed)
	image := words[len(words)-2]
	audited := olmspec(t, "audit", "shop")
	for _, place := range []string{"shop", "shop/all.json", "s.tar.gz", "s.zip", "-", image, "docker://" + image} {
		inFolderWith(t, "shop/all.json", shop, "s.tar.gz", tarred, "s.zip", zipped, "cluster.yaml", dump)
		piped(t, tarred, "catalog render shop="+place).expect(t, 0, `"name":"wiki"`)
		piped(t, tarred, "resolve --install shop/wiki --catalog shop="+place).expect(t, 0, "catalog shop")
		piped(t, tarred, "audit shop --previous shop="+place).expect(t, audited.code)
		piped(t, tarred, "import cluster.yaml --out o --catalog shop="+place).expect(t, 0, "reproduced")
		piped(t, tarred, "init shop="+place).expect(t, 0)
		olmspec(t, "run").expect(t, 0, " passed")
	}
}

func TestTheModeHoldsForTheCatalogsThatAreBundleFolders(t *testing.T) {
	files := []string{"other.yaml", contentOf(t, "../../fixtures/explaining/catalog.yaml")}
	for _, version := range []string{"1.1.9", "1.2.0"} {
		err := eachFileOf(unpushedKiln, func(name, text string) {
			files = append(files, fmt.Sprintf("kilns/%s/%s", version, name), strings.ReplaceAll(text, "1.2.0", version))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	inFolderWith(t, files...)
	tarred, _ := archivesOf(t, "kilns")
	piped(t, "", "resolve --catalog kilns --install kiln").expect(t, exitUnusable, `mode "semver"`)
	piped(t, tarred, "resolve --catalog other.yaml --catalog - --mode semver --install kiln@1.1.9").expect(t, 0, "1.1.9", "1.2.0")
	piped(t, "", "resolve --catalog other.yaml --mode semver --install db").expect(t, exitUnusable, "is for bundle folders")
	piped(t, "", "audit kilns other.yaml --mode semvr").expect(t, exitUnusable, `did you mean "semver"?`)
	piped(t, "", "audit - --previous -").expect(t, exitUnusable, "only one catalog can come from standard input")
	piped(t, "", "audit other.yaml --previous x=other.yaml").expect(t, exitUnusable, "no CATALOG has that name")
	piped(t, "", "init kilns --mode semver").expect(t, 0)
	olmspec(t, "run").expect(t, 0, " passed")
}

func eachFileOf(dir string, visit func(name, text string)) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(dir + "/" + name)
		visit(name, string(text))
		return err
	})
}

func TestWhatOpmWillNotServeIsNotCalledServable(t *testing.T) {
	const feature = "Feature: f\n  Scenario: s\n    Given a catalog \"c\" from \"c.json\"\n    When I subscribe to \"wiki\"\n    Then \"wiki\" is installed at \"1.1.0\"\n"
	const cause = `c.json:1: invalid schema "a/b"`
	inFolderWith(t, "c.json", `{"schema": "a/b"}`+contentOf(t, "../../fixtures/dumps/shop.json"), "f.feature", feature)
	for args, code := range map[string]int{
		"catalog render c.json": exitFailed, "audit c.json": exitFailed, "audit c.json --package wiki": exitFailed,
		"catalog build c.json --repository registry.test --layout out": 0, "init c.json": 0,
		"resolve --catalog c.json --install wiki": 0, "run f.feature": 0, "run --strict f.feature": exitFailed,
	} {
		piped(t, "", args).expect(t, code, "opm would not serve", cause)
	}
}

func TestEveryCommandNamesACatalogBesideABundleFolder(t *testing.T) {
	files := []string{"cluster.yaml", contentOf(t, "../../fixtures/dumps/cluster.yaml"), "repo/catalog/c.json", contentOf(t, "../../fixtures/dumps/shop.json"),
		"f.feature", "Feature: f\n  Scenario: s\n    Given a catalog \"c\" from \"repo\"\n    When I subscribe to \"kiln\"\n    Then \"kiln\" is installed at \"1.2.0\"\n"}
	if err := eachFileOf(unpushedKiln, func(name, text string) { files = append(files, "repo/bundle/"+name, text) }); err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, files...)
	for _, args := range []string{
		"catalog render repo", "audit repo", "audit repo/bundle --previous repo", "resolve --catalog repo --install kiln", "init repo",
		"import cluster.yaml --out o --catalog shop=repo", "run f.feature", "lint f.feature",
	} {
		if output := piped(t, "", args).output; strings.Count(output, "c.json: passed over: this is a file-based catalog") != 1 {
			t.Errorf("%s does not name the file once:\n%s", args, output)
		}
	}
}
