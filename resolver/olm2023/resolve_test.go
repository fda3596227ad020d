package olm2023_test

import (
	"errors"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/resolver/olm2023"
)

func ledgerCatalog(t *testing.T, name string) olm2023.Catalog {
	t.Helper()
	content, err := catalogs.FromRows([]catalogs.Row{
		{Package: "ledger", Version: "1.0.0"},
		{Package: "ledger", Version: "2.0.0", Replaces: "1.0.0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return olm2023.Catalog{Namespace: "olm", Name: name, Content: content}
}

func TestOnlyAprilLeavesATieBetweenCatalogsOpen(t *testing.T) {
	for profile, wantRivals := range map[olm2023.Profile]int{olm2023.April: 1, olm2023.October: 0} {
		solution, err := olm2023.Resolve(olm2023.Problem{
			Profile:  profile,
			Catalogs: []olm2023.Catalog{ledgerCatalog(t, "first"), ledgerCatalog(t, "second")},
			Requests: []olm2023.Request{{Package: "ledger"}},
		})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := solution.Of("ledger"); got.Catalog != "first" || got.Bundle.Version != "2.0.0" {
			t.Errorf("profile %d selected %s", profile, got.ID)
		}
		if rivals := solution.Rivals("ledger"); len(rivals) != wantRivals {
			t.Errorf("profile %d has the rivals %v, want %d", profile, rivals, wantRivals)
		}
	}
}

func TestMalformedInputFailsEveryRequest(t *testing.T) {
	dangling := ledgerCatalog(t, "main")
	channel := dangling.Content.Package("ledger").Channel("stable")
	channel.Entries = append(channel.Entries, catalogs.Entry{Name: "ledger.v3.0.0"})

	for want, problem := range map[string]olm2023.Problem{
		"package name must not be empty": {
			Requests: []olm2023.Request{{Package: "ledger"}, {}},
		},
		"invalid version range '1.*]': improper constraint: 1.*]": {
			Requests: []olm2023.Request{{Package: "ledger"}, {Package: "other", Version: "1.*]"}},
		},
		`bundle "ledger.v3.0.0" not found in catalog "main" (package "ledger", channel "stable")`: {
			Catalogs: []olm2023.Catalog{dangling},
			Requests: []olm2023.Request{{Package: "other"}},
		},
	} {
		problem.Profile = olm2023.October
		if _, err := olm2023.Resolve(problem); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARangeThatCrashesUpstreamIsAnError(t *testing.T) {
	catalog := ledgerCatalog(t, "main")
	bundle := catalog.Content.Package("ledger").BundleAt("2.0.0")
	bundle.Properties = append(bundle.Properties, catalogs.Property{
		Type: "olm.package.required", Value: []byte(`{"packageName":"ledger","versionRange":"<1.0.0 || || >2.0.0"}`),
	})
	_, err := olm2023.Resolve(olm2023.Problem{
		Profile: olm2023.October, Catalogs: []olm2023.Catalog{catalog}, Requests: []olm2023.Request{{Package: "ledger"}},
	})
	if !errors.Is(err, olm2023.ErrCrash) {
		t.Errorf("got %v, want ErrCrash", err)
	}
}
