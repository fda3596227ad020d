package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func TestAnArchivePastALimitIsRefusedBeforeItsFilesAreRead(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	for want, headers := range map[string][]tar.Header{
		"limit of 4 GiB":   {{Name: "bin/opm", Size: 5 << 30}},
		"limit of 2 files": {{Name: "configs/a"}, {Name: "configs/b"}, {Name: "configs/c"}},
		"<nil>":            {{Name: "configs/a"}, {Name: "configs/d/", Typeflag: tar.TypeDir}, {Name: "configs/d/b"}, {Name: "bin/opm"}},
	} {
		var layer bytes.Buffer
		archive := tar.NewWriter(&layer)
		for _, header := range headers {
			if err := archive.WriteHeader(&header); err != nil {
				t.Fatal(err)
			}
		}
		_ = archive.Close() // Those that are too large have no content.
		if err := extract(Tar(&layer), "/configs", root, 2); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATarArchiveMustEndWhereItSays(t *testing.T) {
	var whole bytes.Buffer
	writer := tar.NewWriter(&whole)
	if err := errors.Join(writer.WriteHeader(&tar.Header{Name: "a"}), writer.WriteHeader(&tar.Header{Name: "b"}), writer.Close()); err != nil {
		t.Fatal(err)
	}
	for want, text := range map[string]string{"<nil>": whole.String() + "\x00", "cut off": whole.String()[:512], "two were joined": whole.String() + whole.String()} {
		if err := Tar(strings.NewReader(text))(func(*tar.Header, io.Reader) error { return nil }); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
