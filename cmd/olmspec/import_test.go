package main

import (
	"regexp"
	"strings"
	"testing"
)

func inFolderWithDump(t *testing.T) {
	t.Helper()
	inFolderWith(t, "cluster.yaml", contentOf(t, "../../fixtures/dumps/cluster.yaml"), "shop.json", contentOf(t, "../../fixtures/dumps/shop.json"))
}

// In the manual, a line of three dots stands for any output.
func TestTheWalkThroughOfImportIsTrue(t *testing.T) {
	commands := regexp.MustCompile("(?m)^\\$ (\\w+) (.*)\n((?:[^$`\n].*\n|\n)*)").FindAllStringSubmatch(contentOf(t, "../../docs/importing.md"), -1)
	if len(commands) == 0 {
		t.Fatal("the page has no command")
	}
	inFolderWithDump(t)
	for _, command := range commands {
		program, args, shown, code := command[1], command[2], command[3], 0
		if strings.Contains("\n"+shown, "\nolmspec: ") {
			code = exitUnusable
		}
		var result invocation
		if program == "cat" {
			result.output = contentOf(t, args)
		} else {
			result = olmspec(t, strings.Fields(args)...)
		}
		result.expect(t, code, strings.Split(shown, "...\n")...)
	}
}

func TestImportRefusesABadCommandLine(t *testing.T) {
	inFolderWithDump(t)
	for args, want := range map[string]string{
		"cluster.yaml":         `"out" not set`,
		"missing.yaml --out o": "missing.yaml",
		"cluster.yaml --out o --catalog cluster.yaml":    "then add: --catalog shop=shop.json",
		"cluster.yaml --out o --catalog shops=shop.json": `did you mean "shop"?`,
		"cluster.yaml --out o --catalog shop=none.json":  `catalog "shop": none.json`,
		"cluster.yaml --out o --namespace doc":           `did you mean "docs"?`,
	} {
		olmspec(t, strings.Fields("import "+args)...).expect(t, exitUnusable, want)
	}
}
