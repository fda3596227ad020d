// Package crdsafety is operator-controller's preflight: crdify with upstream's settings, and its findings in
// upstream's words.
package crdsafety

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/crdify/pkg/config"
	"sigs.k8s.io/crdify/pkg/runner"
	"sigs.k8s.io/crdify/pkg/validations/property"
	"sigs.k8s.io/crdify/pkg/validators/version"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/memo"
)

var crdify = sync.OnceValues(func() (*runner.Runner, error) {
	return runner.New(&config.Config{
		Conversion:           config.ConversionPolicyIgnore,
		UnhandledEnforcement: config.EnforcementPolicyError,
		Validations: []config.ValidationConfig{
			{Name: "description", Enforcement: config.EnforcementPolicyNone},
			{Name: "enum", Enforcement: config.EnforcementPolicyError, Configuration: map[string]any{"additionPolicy": property.AdditionPolicyAllow}},
		},
	}, runner.DefaultRegistry())
})

// Check returns what makes it unsafe to replace the live CRD with the next, or nil.
//
// Upstream: internal/operator-controller/rukpak/preflights/crdupgradesafety/crdupgradesafety.go, runPreflight.
func Check(live, next *apiextensionsv1.CustomResourceDefinition) error {
	return refusals.Value([2][sha256.Size]byte{apicheck.Digest(live), apicheck.Digest(next)}, func() error { return compare(withoutUnchanged(live, next)) })
}

var refusals = memo.Memo[[2][sha256.Size]byte, error]{Limit: 1024}

func compare(live, next *definition) error {
	if reflect.DeepEqual(&live.Spec, &next.Spec) {
		return nil
	}
	judge, err := crdify()
	if err != nil {
		return fmt.Errorf("creating CRD validation runner: %w", err)
	}
	// Both are shared, and crdify does not promise to leave them alone.
	results := judge.Run(live.DeepCopy(), next.DeepCopy())
	var findings []string
	for _, result := range results.CRDValidation {
		for _, detail := range result.Errors {
			findings = append(findings, result.Name+": "+detail)
		}
	}
	slices.Sort(findings)
	findings = slices.Concat(findings, fieldFindings(results.SameVersionValidation), fieldFindings(results.ServedVersionValidation))
	if len(findings) == 0 {
		return nil
	}
	return fmt.Errorf("validating upgrade for CRD %q: %s", next.Name, strings.Join(findings, "\n"))
}

// fieldFindings are sorted, since crdify's order changes from run to run.
func fieldFindings(versions []version.VersionedPropertyComparisonResult) []string {
	var findings []string
	for _, compared := range versions {
		for _, field := range compared.PropertyComparisons {
			for _, result := range field.ComparisonResults {
				for _, detail := range result.Errors {
					if result.Name == "unhandled" {
						detail = summary(detail)
					}
					findings = append(findings, strings.Join([]string{compared.Version, field.Property, result.Name, detail}, ": "))
				}
			}
		}
	}
	slices.Sort(findings)
	return findings
}

// summary boils crdify's diff of two Go values down to "Field before -> after" for each field that differs.
//
// Upstream: internal/operator-controller/rukpak/preflights/crdupgradesafety/crdupgradesafety.go,
// conciseUnhandledMessage.
func summary(diff string) string {
	var names []string
	sides := map[string]map[string]string{"-": {}, "+": {}}
	for line := range strings.Lines(diff) {
		line = strings.TrimSpace(line)
		label, value, ok := strings.Cut(line, ":")
		if !ok || len(label) < 2 || sides[label[:1]] == nil {
			continue
		}
		name := strings.TrimSpace(label[1:])
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		sides[label[:1]][name] = strings.TrimSpace(strings.TrimSuffix(value, ","))
	}
	var changes []string
	for _, name := range names {
		before, after := sides["-"][name], sides["+"][name]
		switch {
		case before == after:
		case shortened(before) == shortened(after):
			changes = append(changes, fmt.Sprintf("%s %s -> %[2]s (changed)", name, shortened(before)))
		default:
			changes = append(changes, fmt.Sprintf("%s %s -> %s", name, shortened(before), shortened(after)))
		}
	}
	if len(changes) == 0 {
		return "unhandled changes found"
	}
	return "unhandled changes found (" + strings.Join(changes, "; ") + ")"
}

func shortened(value string) string {
	if strings.Contains(value, "JSONSchemaProps") {
		return "<complex value>"
	}
	return cmp.Or(strings.ReplaceAll(value, "v1.", ""), "<empty>")
}
