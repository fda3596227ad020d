package audit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
)

const oven = "ovens.example.com/v1/Oven"

type rows = []string

func TestFindings(t *testing.T) {
	skipped := rows{"kiln 1.0.0", "kiln 1.1.0 replaces=1.0.0", "kiln 1.2.0 replaces=1.1.0 skips=1.1.0"}
	for name, c := range map[string]struct {
		now, previous, second, switches rows
		olm                             string
		want, says                      []string
	}{
		"a sound catalog has none": {
			now: rows{"kiln 1.0.0 requires=clay", "kiln 1.1.0 replaces=1.0.0 requires=clay_>=2.0.0", "clay 1.0.0", "clay 2.0.0 replaces=1.0.0"},
		},
		"a missing dependency": {
			now:  rows{"kiln 1.0.0 requires=clay"},
			want: rows{"uninstallable kiln stable :", "uninstallable kiln stable 1.0.0:"},
			says: rows{"for want of clay", "a fresh install and 1.0.0", "OLM says: constraints not satisfiable", "2 findings with 1 cause"},
		},
		"a second catalog supplies it": {now: rows{"kiln 1.0.0 requires=clay"}, second: rows{"clay 1.0.0"}},
		"a head that cannot be installed": {
			now: rows{"kiln 1.0.0", "kiln 1.1.0 replaces=1.0.0", "kiln 2.0.0 replaces=1.1.0 requires=clay"},
			want: rows{
				"uninstallable kiln stable 2.0.0:", "installs-below-head kiln stable : 1.1.0",
				"stranded kiln stable 1.0.0: 1.0.0 1.1.0", "stranded kiln stable 1.1.0: 1.1.0",
			},
			says: rows{"kiln 2.0.0 needs clay", "channel stable: 1.0.0 and 1.1.0"},
		},
		"a dependency with no way to the version needed": {
			now: rows{
				"kiln 1.0.0 requires=clay_<2.0.0", "kiln 2.0.0 replaces=1.0.0 requires=clay_>=2.0.0",
				"clay 1.0.0", "clay 2.0.0 channel=next",
			},
			want: rows{"stranded kiln stable 1.0.0: 1.0.0"},
		},
		"a skipped successor": {
			now:  rows{"kiln 0.9.0", "kiln 1.0.0 replaces=0.9.0", "kiln 1.1.0 replaces=1.0.0 skips=0.9.0", "kiln 1.2.0 replaces=1.1.0 skips=1.1.0,1.0.0"},
			want: rows{"stranded kiln stable 0.9.0: 0.9.0"}, says: rows{"which OLM v0 ignores because"},
		},
		"v1 takes a skipped successor": {
			now: rows{"kiln 0.9.0", "kiln 1.0.0 replaces=0.9.0", "kiln 1.1.0 replaces=1.0.0 skips=0.9.0", "kiln 1.2.0 replaces=1.1.0 skips=1.1.0,1.0.0"},
			olm: "v1",
		},
		"the other packages of an invalid catalog": {
			now:  append(rows{"potter 1.0.0 requires=clay"}, skipped...),
			want: rows{"invalid kiln :", "uninstallable potter stable :", "uninstallable potter stable 1.0.0:"},
			says: rows{"channel contains one or more stranded bundles: kiln.v1.0.0"},
		},
		"a loop": {
			now:  rows{"kiln 1.0.0 skipRange=>1.0.0", "kiln 1.1.0 replaces=1.0.0"},
			want: rows{"loop kiln stable : 1.1.0 1.0.0 1.1.0", "loop kiln stable 1.0.0: 1.0.0 1.1.0 1.0.0", "loop kiln stable 1.1.0: 1.1.0 1.0.0 1.1.0"},
			says: rows{`kiln 1.1.0 goes to 1.0.0, whose skipRange ">1.0.0" covers it`, "3 findings with 1 cause"},
		},
		"a downgrade": {
			now:  rows{"kiln 2.0.0", "kiln 1.0.0 replaces=2.0.0", "kiln 3.0.0 replaces=1.0.0"},
			want: rows{"downgrade kiln stable 2.0.0: 2.0.0 1.0.0 3.0.0"}, says: rows{"kiln 2.0.0 goes to 1.0.0, which replaces it"},
		},
		"a path on which a CRD loses its stored version": {
			now:  rows{"kiln 2.0.0 provides=ovens.example.com/v1beta1/Oven", "kiln 1.0.0 replaces=2.0.0 provides=" + oven},
			want: rows{"downgrade kiln stable 2.0.0: 2.0.0 1.0.0"},
		},
		"two packages provide an API": {
			now:  rows{"potter 1.0.0 requires=" + oven, "gas 1.0.0 provides=" + oven, "wood 1.0.0 provides=" + oven},
			want: rows{"ambiguous-provider potter stable 1.0.0:"}, says: rows{"provided by gas and wood"},
		},
		"two catalogs provide an API": {
			now: rows{"potter 1.0.0 requires=" + oven, "gas 1.0.0 provides=" + oven}, second: rows{"gas 1.0.0 provides=" + oven},
			want: rows{"ambiguous-provider potter stable 1.0.0:"}, says: rows{"gas in catalog main and gas in catalog second"},
		},
		"requiring the package settles the provider": {
			now: rows{"potter 1.0.0 requires=" + oven + ";wood", "gas 1.0.0 provides=" + oven, "wood 1.0.0 provides=" + oven},
		},
		"a pruned entry with no edge": {
			previous: rows{"kiln 1.0.0", "kiln 1.1.0 replaces=1.0.0"}, now: rows{"kiln 1.2.0 replaces=1.1.0"},
			want: rows{"stranded kiln stable 1.0.0: 1.0.0"}, says: rows{"installed from the previous catalog: 1.0.0"},
		},
		"a pruned entry in a skipRange": {previous: rows{"kiln 1.0.0"}, now: rows{"kiln 1.2.0 skipRange=<1.2.0"}},
		"v1 fails on a pruned entry with no edge": {
			previous: rows{"kiln 1.0.0"}, now: rows{"kiln 1.2.0"}, olm: "v1",
			want: rows{"dropped kiln stable 1.0.0: 1.0.0"}, says: rows{"error upgrading from currently installed version"},
		},
		"a package and a channel are gone": {
			previous: rows{"kiln 1.0.0 channel=stable,fast", "glaze 1.0.0"}, now: rows{"kiln 1.0.0"},
			want: rows{"dropped glaze stable 1.0.0: 1.0.0", "dropped kiln fast 1.0.0: 1.0.0"},
			says: rows{"package glaze is gone", "channel fast of kiln is gone"},
		},
		"an installed dependency is gone": {
			previous: rows{"kiln 1.0.0 requires=clay", "clay 1.0.0"}, now: rows{"kiln 2.0.0 skipRange=<2.0.0"},
			want: rows{"dropped clay stable 1.0.0: 1.0.0", "dropped kiln stable 1.0.0: 1.0.0"},
		},
		"a switch that nobody declared": {now: rows{"kiln 1.0.0", "kiln 2.0.0 channel=fast"}},
		"a declared switch": {
			now: rows{"kiln 1.0.0", "kiln 1.1.0 replaces=1.0.0", "kiln 2.0.0 channel=fast replaces=1.1.0"}, switches: rows{"k*/stable:f*"},
			want: rows{"stranded kiln stable>fast 1.0.0: 1.0.0"}, says: rows{"after a switch from stable"},
		},
		"a declared switch on v1": {
			now: rows{"kiln 1.0.0", "kiln 2.0.0 channel=fast"}, switches: rows{"stable:fast"}, olm: "v1",
			want: rows{"uninstallable kiln stable>fast 1.0.0: 1.0.0"},
		},
		"v1 refuses a dependency": {
			now: rows{"kiln 1.0.0", "kiln 2.0.0 replaces=1.0.0 requires=clay", "clay 1.0.0"}, olm: "v1",
			want: rows{"uninstallable kiln stable :", "uninstallable kiln stable 1.0.0: 1.0.0", "uninstallable kiln stable 2.0.0:"},
		},
		"v1 cannot choose between two catalogs": {
			now: rows{"kiln 1.0.0"}, second: rows{"kiln 1.0.0"}, olm: "v1",
			want: rows{"uninstallable kiln stable :", "uninstallable kiln stable 1.0.0:", "uninstallable kiln stable :", "uninstallable kiln stable 1.0.0:"},
			says: rows{"in multiple catalogs with the same priority"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := Options{Catalogs: only(catalogOf(t, c.now...), nil), OLM: c.olm, Switches: c.switches}
			if c.previous != nil {
				options.Catalogs[0].Previous = catalogOf(t, c.previous...)
			}
			if c.second != nil {
				options.Catalogs = append(options.Catalogs, Catalog{Name: "second", Content: catalogOf(t, c.second...)})
			}
			report := run(t, options)
			expectFindings(t, report, c.want...)
			expectText(t, written(t, report, "text"), c.says...)
			expectText(t, written(t, report, "html"), "olmspec audit")
			if len(report.invalid) == 0 {
				expectScenarios(t, report)
			}
		})
	}
}

// Once both are installed, either of app and db can upgrade, but then the other cannot.
func TestEveryAlternativeOfChanceIsFollowed(t *testing.T) {
	report := run(t, Options{Packages: rows{"app"}, Catalogs: only(
		catalogOf(t, "app 2.0.0 replaces=1.0.0 requires=db_<2.0.0", "db 1.0.0", "db 2.0.0 replaces=1.0.0"),
		catalogOf(t, "app 1.0.0 requires=db", "db 1.0.0"),
	)})
	expectFindings(t, report, "stranded app stable 1.0.0: 1.0.0")
	expectText(t, written(t, report, "json"), "when chance decides")
	if files := writeFeatures(t, report, t.TempDir()); len(files) > 0 {
		t.Errorf("wrote %v, which can fail", files)
	}
	expectText(t, strings.Join(report.Notes(), "\n"), "depends on chance")
}

func TestUnusableOptions(t *testing.T) {
	for want, options := range map[string]Options{
		`did you mean "kiln"?`:          {Packages: rows{"kilm"}},
		"known: v0, v1":                 {OLM: "2023-04"},
		"not of the form":               {Switches: rows{"stable"}},
		`"stable:fast" matches nothing`: {Switches: rows{"stable:fast"}},
	} {
		options.Catalogs = only(catalogOf(t, "kiln 1.0.0"), nil)
		if _, err := Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnInterruptIsNoCleanAudit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Options{Catalogs: only(catalogOf(t, "kiln 1.0.0"), nil)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFeaturesStayInTheirFolderAndOverwriteNothing(t *testing.T) {
	catalog, err := catalogs.FromContent([]byte(`
{"schema": "olm.package", "name": "kiln", "defaultChannel": "../../up"}
{"schema": "olm.channel", "package": "kiln", "name": "../../up", "entries": [{"name": "kiln.v1.0.0"}]}
{"schema": "olm.channel", "package": "kiln", "name": "..\\UP", "entries": [{"name": "kiln.v1.0.0"}]}
{"schema": "olm.bundle", "package": "kiln", "name": "kiln.v1.0.0", "image": "example.com/kiln:1", "properties": [
  {"type": "olm.package", "value": {"packageName": "kiln", "version": "1.0.0"}},
  {"type": "olm.package.required", "value": {"packageName": "clay", "versionRange": ">=1.0.0"}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	report, dir := run(t, Options{Catalogs: only(catalog, nil)}), t.TempDir()
	mine := filepath.Join(dir, "uninstallable-kiln-up.feature")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if files := writeFeatures(t, report, dir); len(files) != 4 {
		t.Errorf("the folder has %v; notes: %v", files, report.Notes())
	}
	if text, _ := os.ReadFile(mine); string(text) != "mine" {
		t.Errorf("the file was overwritten with %q", text)
	}
	expectText(t, strings.Join(report.Notes(), "\n"), "wrote 3 scenarios", "did not overwrite 1 file")
}

func TestAnInvalidDependencyIsAFindingAndOneCause(t *testing.T) {
	report := run(t, Options{Catalogs: only(catalogOf(t, "kiln 1.0.0 requires=clay", "clay 1.0.0", "clay 2.0.0"), nil), Packages: rows{"kiln"}})
	expectText(t, written(t, report, "text"), "3 findings with 2 causes", "FAIL clay: invalid")
}
