package main

import (
	"fmt"
	"strings"
	"testing"
)

// longChannel is a catalog of the package "ant", whose versions 1.1.0 to 1.LAST.0 each replace the one before. In
// the channel "back" they lead on to 0.1.0.
func longChannel(last int) string {
	text := "{schema: olm.package, name: ant, defaultChannel: stable}\n"
	bundle := func(version string) {
		text += fmt.Sprintf("---\n{schema: olm.bundle, package: ant, name: ant.v%s, image: example.com/ant:%[1]s, "+
			"properties: [{type: olm.package, value: {packageName: ant, version: %[1]s}}]}\n", version)
	}
	var entries string
	for minor := 1; minor <= last; minor++ {
		bundle(fmt.Sprintf("1.%d.0", minor))
		entries += fmt.Sprintf("{name: ant.v1.%d.0, replaces: ant.v1.%d.0}, ", minor, minor-1)
	}
	bundle("0.1.0")
	return text + fmt.Sprintf("---\n{schema: olm.channel, package: ant, name: stable, entries: [%s]}\n"+
		"---\n{schema: olm.channel, package: ant, name: back, entries: [%[1]s{name: ant.v0.1.0, replaces: ant.v1.%d.0}]}\n", entries, last)
}

func TestOnlyTextCutsAListShort(t *testing.T) {
	inFolderWith(t, "catalog.yaml", longChannel(14))
	for _, test := range []struct {
		command      string
		code         int
		brief, whole string
	}{
		{"audit catalog.yaml --olm v0", 1, "1.3.0, (8 more), 1.12.0", "1.6.0, 1.7.0, 1.8.0"},
		{"resolve --catalog catalog.yaml --installed ant@1.1.0 --olm v0", 0, " more, which --format markdown lists", "12. ant.v1.1"},
	} {
		as := func(format string) invocation {
			return olmspec(t, append(strings.Fields(test.command), "-o", format)...)
		}
		as("text").expect(t, test.code, test.brief)
		for _, format := range []string{"html", "markdown"} {
			got := as(format)
			if got.expect(t, test.code, test.whole); strings.Contains(got.output, test.brief) {
				t.Errorf("%s cuts a list short in %s", test.command, format)
			}
		}
	}
}
