package platform

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/olmspec/olmspec/internal/object"
)

func named(t *testing.T, text string) Platform {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func kind(text string) schema.GroupVersionKind {
	slash := strings.LastIndex(text, "/")
	return schema.FromAPIVersionAndKind(text[:slash], text[slash+1:])
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "kubernetes:1.34 1.34.3 olm",
		"kubernetes:1.34":    "kubernetes:1.34 1.34.3 olm",
		"kubernetes:1.21":    "kubernetes:1.21 1.21.14 olm",
		"Kubernetes:v1.36.1": "kubernetes:1.36.1 1.36.1 olm",
		"openshift:4.8":      "openshift:4.8 1.21.14 openshift-marketplace",
		"OpenShift:v4.21.7":  "openshift:4.21 1.34.3 openshift-marketplace",
		"openshift:5.0":      "openshift:5.0 1.36.3 openshift-marketplace",
		"openshift":          `platform "openshift" is not kubernetes:VERSION or openshift:VERSION, such as openshift:4.21`,
		"opensift:4.21":      `unknown platform "opensift"; did you mean "openshift"?`,
		"openshift:4.2":      "OpenShift 4.2 is not known; this release of olmspec knows 4.8 to 5.0",
		"kubernetes:1.99":    "Kubernetes 1.99 is not known; this release of olmspec knows 1.21 to 1.37",
		"kubernetes:1.3x":    `"1.3x" is no version of Kubernetes, such as "1.37"`,
		"kubernetes:1":       `"1" is no version of Kubernetes, such as "1.37"`,
	} {
		p, err := Parse(text)
		got := fmt.Sprint(p, " ", p.KubernetesVersion(), " ", p.CatalogNamespace())
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAPIsComeAndGo(t *testing.T) {
	for _, test := range []struct{ api, with, without string }{
		{"policy/v1beta1/PodDisruptionBudget", "kubernetes:1.24", "kubernetes:1.25"},
		{"policy/v1beta1/PodDisruptionBudget", "openshift:4.11", "openshift:4.12"},
		{"apiextensions.k8s.io/v1beta1/CustomResourceDefinition", "openshift:4.8", "openshift:4.9"},
		{"admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", "kubernetes:1.30", "kubernetes:1.29"},
		{"monitoring.coreos.com/v1/ServiceMonitor", "openshift:4.8", ""},
		{"console.openshift.io/v1/ConsolePlugin", "openshift:4.12", "openshift:4.11"},
		{"gateway.networking.k8s.io/v1/HTTPRoute", "openshift:5.0", "openshift:4.18"},
	} {
		if _, served := named(t, test.with).Find(kind(test.api)); !served {
			t.Errorf("%s lacks %s", test.with, test.api)
		}
		if _, served := named(t, test.without).Find(kind(test.api)); served {
			t.Errorf("%q has %s", test.without, test.api)
		}
	}
}

func TestTheTableAgreesWithTheLifecycleOfTheGoTypes(t *testing.T) {
	compared := 0
	for _, api := range allAPIs() {
		typed, _ := scheme.Scheme.New(api.GroupVersionKind)
		if lifecycle, ok := typed.(interface{ APILifecycleRemoved() (int, int) }); ok {
			compared++
			if major, minor := lifecycle.APILifecycleRemoved(); api.removed != (release{uint(major), uint(minor)}) {
				t.Errorf("%s goes in %d.%d, not %s", api.GroupVersionKind, major, minor, api.removed)
			}
		}
		if known, ok := object.Known(api.GroupKind()); ok && (known.Plural != api.Plural || known.Namespaced != api.Namespaced) {
			t.Errorf("%+v is known as %+v", api.Kind, known)
		}
	}
	if compared < 25 {
		t.Errorf("only %d kinds were compared", compared)
	}
}

func TestRoute(t *testing.T) {
	for _, test := range [][3]string{
		{"openshift:4.20", "openshift:4.22", "[openshift:4.21 openshift:4.22] <nil>"},
		{"openshift:4.21", "openshift:5.0", "[openshift:4.22 openshift:5.0] <nil>"},
		{"", "kubernetes:1.36", "[kubernetes:1.35 kubernetes:1.36] <nil>"},
		{"kubernetes:1.34.1", "kubernetes:1.34.2", "[kubernetes:1.34.2] <nil>"},
		{"openshift:4.23", "openshift:5.0", "[] OpenShift 5.0 is no upgrade from OpenShift 4.23"},
		{"openshift:4.10", "openshift:4.9", "[] OpenShift 4.9 is no upgrade from OpenShift 4.10"},
		{"", "openshift:4.22", "[] Kubernetes 1.34 cannot be upgraded to OpenShift 4.22"},
	} {
		if got := fmt.Sprint(named(t, test[0]).Route(named(t, test[1]))); got != test[2] {
			t.Errorf("%q to %q: %s", test[0], test[1], got)
		}
	}
}

func TestFoundBeyondTheTablesHasTheNewestAPIs(t *testing.T) {
	p, err := Found("v1.45.2+k3s1", "")
	_, served := p.Find(kind("resource.k8s.io/v1/DeviceClass"))
	if err != nil || p.Known() || p.KubernetesVersion() != "1.45.2" || !served {
		t.Errorf("%v, %v, known %v, served %v", p, err, p.Known(), served)
	}
}

func TestAdvice(t *testing.T) {
	for _, test := range [][3]string{
		{"", "GroupVersionKind monitoring.coreos.com/v1, Kind=ServiceMonitor not found on the cluster",
			`Kubernetes 1.34 does not serve monitoring.coreos.com/v1/ServiceMonitor. OpenShift 4.21 does: use --platform openshift:4.21, or the step: the cluster is OpenShift "4.21". ` +
				`For an add-on, say: the cluster serves "monitoring.coreos.com/v1/ServiceMonitor".`},
		{"openshift:4.21", `no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"`, "The last release that does is OpenShift 4.11"},
		{"openshift:4.9", `no matches for kind "ConsolePlugin" in version "console.openshift.io/v1"`, "The first release that does is OpenShift 4.12"},
		{"openshift:4.21", `no matches for kind "VerticalPodAutoscaler" in version "autoscaling.k8s.io/v1"`, `If an add-on does, say: the cluster serves "autoscaling.k8s.io/v1/VerticalPodAutoscaler".`},
		{"", `no matches for kind "PodDisruptionBudget" in version "policy/v2"`, "and no known release does."},
		{"openshift:4.20", "minKubeVersion (1.35.0) > server version (1.33.13)", "OpenShift 4.22 is new enough"},
	} {
		if got := named(t, test[0]).Advice(test[1]); len(got) != 1 || !strings.Contains(got[0], test[2]) {
			t.Errorf("%s on %q: %q", test[1], test[0], got)
		}
	}
	if got := (Platform{}).Advice("minKubeVersion (99.0.0) > server version (1.34.3)"); got != nil {
		t.Errorf("no release is new enough: %q", got)
	}
}

func TestLimitsAreReadAsEachOLMDoes(t *testing.T) {
	read := func(limitOn func([]json.RawMessage) (Limit, error), text string) string {
		var values []json.RawMessage
		for value := range strings.FieldsSeq(text) {
			values = append(values, json.RawMessage(value))
		}
		limit, err := limitOn(values)
		if err != nil {
			return "fault"
		}
		return limit.String()
	}
	for text, want := range map[string]string{
		`"4.21"`: "4.21 4.21", `4.20`: "4.20 4.20", `"v4.21"`: "4.21 fault", `"4.21.0"`: "4.21 fault", `"4"`: "4.0 fault",
		`"4.21.1"`: "fault fault", `""`: "fault fault", `"4.x"`: "fault fault", `null`: "fault fault", `"4.21" "4.22"`: "fault fault",
	} {
		if got := read(LimitOnV0, text) + " " + read(LimitOnV1, text); got != want {
			t.Errorf("%s on v0 and v1: got %s, want %s", text, got, want)
		}
	}
}

func TestALimitHoldsFromItsOwnRelease(t *testing.T) {
	for _, test := range []struct {
		limit, on string
		holds     bool
	}{
		{"4.21", "4.20", false}, {"4.21", "4.21", true}, {"4.21", "4.22", true}, {"4.9", "4.10", true},
		{"4.23", "4.22", false}, {"5.0", "4.23", true}, {"4.24", "4.23", true}, {"4.23", "5.0", true}, {"5.1", "4.23", false},
	} {
		limit, _ := LimitOnV0([]json.RawMessage{json.RawMessage(test.limit)})
		if limit.Holds(named(t, "openshift:"+test.on)) != test.holds {
			t.Errorf("%+v", test)
		}
	}
}
