package documents

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestTheBudgetCountsWhatGzipAndAliasesExpandTo(t *testing.T) {
	const room = 100_000
	long := "a: &a " + strings.Repeat("x", room/10) + "\n"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := io.WriteString(packer, strings.Repeat(long+"---\n", 11)); errors.Join(err, packer.Close()) != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]error{
		long:            nil,
		packed.String(): ErrTooLarge,
		long + "b: [" + strings.Repeat("*a,", 20) + "]": ErrTooLarge,
	} {
		if err := Each(strings.NewReader(text), &Budget{bytes: MostBytes - room}, func(Document) error { return nil }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
