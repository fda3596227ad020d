package imageset

import (
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
)

func rewritten(t *testing.T, text string, additions ...Addition) (string, error) {
	t.Helper()
	full, err := catalogs.FromRows([]catalogs.Row{
		{Package: "lathe", Version: "1.0.0", Channel: "1.0"}, {Package: "lathe", Version: "2.0.0", Channel: "new", Default: "true"},
		{Package: "motor", Version: "1.0.0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	config := parse(t, text)
	return config.Rewrite([]Mirror{config.Mirrors[0].With(full, additions...)})
}

func TestRewritingChangesOnlyWhatItMust(t *testing.T) {
	lower, motor := Addition{Package: "lathe", Channel: "new", Range: Range{Min: "1.5.0"}}, Addition{Package: "motor", Channel: "stable"}
	const addedMotor = "    - name: motor\n      channels:\n      - name: stable"
	for name, c := range map[string]struct{ before, after string }{
		"comments, quotes and other sections": {
			"    packages:\n\n    # é\n    - name: lathe\n      channels:\n      - {name: é}\n      - name: new\n        minVersion: '2.0.0'  # why\n\n  # charts\n  helm:   {}\n",
			"    packages:\n\n    # é\n    - name: lathe\n      channels:\n      - {name: é}\n      - name: new\n        minVersion: '1.5.0'  # why\n" + addedMotor + "\n\n  # charts\n  helm:   {}\n",
		},
		"a package's range moves to its channels": {
			"    packages:\n    - name: lathe\n      minVersion: 1.0.0 # why",
			"    packages:\n    - name: lathe\n      channels:\n      - name: \"1.0\"\n        minVersion: 1.0.0\n      - name: new\n        minVersion: 1.5.0\n" + addedMotor + "\n      # why",
		},
		"an empty list": {
			"    packages:\n    - channels: []\n      name: lathe\n",
			"    packages:\n    - channels: [{name: \"1.0\"}, {name: new, minVersion: 1.5.0}]\n      name: lathe\n" + addedMotor + "\n",
		},
		"flow style": {
			"    packages: [ {name: lathe, channels: [{name: new}]} ]\n",
			"    packages: [ {name: lathe, channels: [{name: new, minVersion: 1.5.0}]}, {name: motor, channels: [{name: stable}]} ]\n",
		},
		"no packages": {
			"    packages:\n",
			"    packages:\n    - name: lathe\n      channels:\n      - name: \"1.0\"\n      - name: new\n        minVersion: 1.5.0\n    - name: motor\n",
		},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			got, err := rewritten(t, strings.ReplaceAll(header+c.before, "\n", newline), lower, motor)
			if want := strings.ReplaceAll(header+c.after, "\n", newline); got != want {
				t.Errorf("%s, with %q: %v\n%s\nwant:\n%s", name, newline, err, got, want)
			}
		}
	}
}

func TestALoneCarriageReturnEndsALine(t *testing.T) {
	const text = header + "    packages:\n    - name: lathe\n"
	got, err := rewritten(t, strings.ReplaceAll(text, "\n", "\r"), Addition{Package: "lathe", DefaultChannel: "new"})
	if got != text+"      defaultChannel: new\n" {
		t.Errorf("%v: %q", err, got)
	}
}

func TestJSONStaysJSON(t *testing.T) {
	const start = `{"kind": "ImageSetConfiguration", "mirror": {"operators": [{"catalog": "shop", "packages": [{"name": "lathe"`
	got, err := rewritten(t, start+"}]}]}}", Addition{Package: "lathe", DefaultChannel: "1.0"})
	if got != start+`, "defaultChannel": "1.0"}]}]}}` {
		t.Errorf("%v: %s", err, got)
	}
}

func TestWhatAnAnchorSharesIsNotEdited(t *testing.T) {
	text := header + "    packages:\n    - {name: lathe, channels: &both [{name: new}]}\n    - {name: motor, channels: *both}\n"
	for _, pkg := range []string{"lathe", "motor"} {
		if got, err := rewritten(t, text, Addition{Package: pkg, Channel: "new", Range: Range{Min: "1.0.0"}}); err == nil {
			t.Errorf("%s: it wrote\n%s", pkg, got)
		}
	}
}
