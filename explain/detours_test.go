package explain_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
)

func TestAStrandedPackageIsLedThroughOtherChannels(t *testing.T) {
	rows := []catalogs.Row{
		{Package: "app", Version: "1.0.0", Channel: "one"},
		{Package: "app", Version: "1.5.0", Channel: "dead-end", Replaces: "1.0.0"},
		{Package: "app", Version: "2.0.0", Channel: "two", Replaces: "1.0.0"},
		{Package: "app", Version: "3.0.0", Channel: "three", SkipRange: "2.x"},
		{Package: "app", Version: "4.0.0", Channel: "four", Skips: "3.0.0"},
	}
	const subscription, extension, approve = `I switch subscription "app" to channel `, `I switch extension "app" to channel `, `I approve the install plan of "app"`
	for name, c := range map[string]struct {
		api     cluster.API
		history []string
		want    []string
	}{
		"automatic": {cluster.V0, nil, []string{subscription + `"two"`, subscription + `"three"`, subscription + `"four"`}},
		"manual": {cluster.V0, []string{`I set the approval of subscription "app" to "Manual"`},
			[]string{subscription + `"two"`, approve, subscription + `"three"`, approve, subscription + `"four"`, approve}},
		"an extension": {cluster.V1, nil, []string{extension + `"two"`, extension + `"three"`, extension + `"four"`}},
	} {
		t.Run(name, func(t *testing.T) {
			state, namespace := stateOn(t, c.api, rows, slices.Concat([]string{`I follow "app" on channel "one"`}, c.history, []string{`I switch "app" to channel "four"`})...)
			_, remedies := onlyTrouble(t, state, namespace)
			at := slices.IndexFunc(remedies, func(r explain.Remedy) bool { return len(r.Actions) == len(c.want) && r.Risk == explain.Reconfigures })
			if at < 0 || remedies[at].Result != "4.0.0" {
				t.Fatalf("remedies = %v", remedies)
			}
			if diff := cmp.Diff(c.want, stepsIn(remedies[at])); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnExtensionIsSwitchedToTheChannelThatHasTheEdge(t *testing.T) {
	state, namespace := stateOn(t, cluster.V1, []catalogs.Row{
		{Package: "app", Version: "1.0.0", Channel: "old"},
		{Package: "app", Version: "2.0.0", Channel: "stable"},
		{Package: "app", Version: "2.0.0", Channel: "fast", Replaces: "1.0.0"},
	}, `I follow "app" on channel "old"`, `I switch "app" to channel "stable"`)
	if _, remedies := onlyTrouble(t, state, namespace); !slices.Equal(stepsIn(remedies[0]), []string{`I switch extension "app" to channel "fast"`}) {
		t.Errorf("remedies = %v", remedies)
	}
}

func stepsIn(remedy explain.Remedy) (steps []string) {
	for _, action := range remedy.Actions {
		steps = append(steps, action.Step)
	}
	return steps
}
