package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// catalogName is the folder, beside the feature files, that holds the catalog.
const catalogName = "catalog"

func fullCatalog(folder string) error {
	return unpack("community-full.json.gz", folder, func(to io.Writer, from io.Reader) error {
		_, err := io.Copy(to, from)
		return err
	})
}

// slimCatalog has copies of the community catalog that share no package, bundle or API. The first keeps its names.
func slimCatalog(copies int) input {
	return func(folder string) error {
		return unpack("community-slim.json.gz", folder, func(to io.Writer, from io.Reader) error {
			for decoder := json.NewDecoder(from); decoder.More(); {
				var blob any
				if err := decoder.Decode(&blob); err != nil {
					return err
				}
				marked, err := json.Marshal(markNames(blob, ""))
				if err != nil {
					return err
				}
				for i, prefix := 0, ""; i < copies; i, prefix = i+1, fmt.Sprintf("c%d-", i+1) {
					if _, err := fmt.Fprintf(to, "%s\n", bytes.ReplaceAll(marked, []byte(mark), []byte(prefix))); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
}

// mark stands where a copy's prefix goes.
const mark = "@copy@"

func markNames(value any, key string) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if key != "name" || value["schema"] != "olm.channel" {
				value[key] = markNames(field, key)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = markNames(item, key)
		}
	case string:
		switch key {
		case "name", "package", "packageName", "group", "replaces", "skips", "image":
			if value != "" {
				return mark + value
			}
		}
	}
	return value
}

func unpack(name, folder string, convert func(to io.Writer, from io.Reader) error) error {
	packed, err := os.Open(filepath.Join(*catalogFolder, name))
	if err != nil {
		return err
	}
	defer packed.Close()
	text, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(folder, catalogName), 0o700); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(folder, catalogName, "catalog.json"))
	if err != nil {
		return err
	}
	return errors.Join(convert(file, text), file.Close())
}
