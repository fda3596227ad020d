package steps

import (
	"errors"
	"slices"
	"strings"
)

// gateOfTag names what a tag needs, if it names a feature gate that is neither on by default nor simulated.
func gateOfTag(tag string) string {
	switch gate := strings.TrimPrefix(tag, "@"); gate {
	case "BoxcutterRuntime", "WebhookProviderOpenshiftServiceCA", "CatalogdHA":
		return "the feature gate " + gate + ", which is off"
	default:
		return ""
	}
}

// unsimulatedSteps are the rest of upstream's vocabulary, by what they need. A scenario with one of them is skipped.
func unsimulatedSteps() []Step {
	const name = `"[^"]*"`
	return []Step{
		unsimulated(`ClusterObjectSet "NAME" ...`, "ClusterObjectSets",
			`ClusterObjectSet (?:is applied|`+name+`).*`,
			`ClusterExtension reports `+name+` as active revisions?`,
			`ClusterExtension `+name+` owns \d+ ClusterObjectSets?`),
		unsimulated(`min value for KIND FIELD is set to N`, "progress deadlines",
			`min value for \w+ \S+ is set to \d+`,
			`ClusterExtension reports \w+ transition between \d+ and \d+ minutes since its creation`),
		unsimulated(`deployment "NAME" ...`, "running pods",
			`deployment `+name+` (?:reports as (?:not )?ready|rollout is complete|has \d+ replica sets?|pod template has annotation `+name+`)`,
			`rollout restart is performed on `+name,
			`pod `+name+` in test namespace has \d+ containers?`),
		unsimulated(`labels are added to "RESOURCE"`, "field managers",
			`(?:annotations|labels) are added to `+name,
			`resource `+name+` has (?:annotations|labels)`),
		unsimulated(`ValidatingAdmissionPolicy "NAME" is active`, "users' admission policies and impersonation",
			`ValidatingAdmissionPolicy `+name+` is active`,
			`resource (?:is applied|apply) as user `+name+` in group `+name+`(?: fails with error msg containing `+name+`)?`),
		unsimulated(`the "COMPONENT" metrics endpoint ...`, "OLM's metrics endpoints and their TLS",
			`ServiceAccount `+name+` (?:in test namespace has permissions to fetch|sends request to) .*`,
			`Prometheus metrics are returned in the response`,
			`the `+name+` (?:metrics endpoint|deployment is configured with custom TLS) .*`),
		unsimulated(`ServiceAccount "NAME" ...`, "authorization by RBAC",
			`ServiceAccount `+name+` (?:with .* is available in|is available in|in test namespace is) .*`,
			`rolebindings in namespace `+name+` reference service account .*`),
		unsimulated(`the "COMPONENT" component is configured with HTTPS_PROXY ...`, "an HTTPS proxy",
			`the `+name+` component is configured with HTTPS_PROXY .*`,
			`the recording proxy received a CONNECT request for the catalogd service`),
		unsimulated(`a new catalogd leader is elected`, "leader election",
			`the catalogd leader pod is force-deleted`, `a new catalogd leader is elected`),
		unsimulated(`catalog "C" contains some packages`, "catalogd's HTTP API",
			`catalog `+name+` contains some packages`,
			`package `+name+` in catalog `+name+` has some (?:channels defined|bundles published)`),
		unsimulated(`OLM is upgraded`, "an upgrade of OLM itself",
			`the latest stable OLM release is installed`, `OLM is upgraded`,
			`(?:catalogd|operator-controller) is ready to reconcile resources`,
			`all \w+ resources are reconciled`, `(?:ClusterExtension|catalog `+name+`) is reconciled`),
	}
}

func unsimulated(phrase, need string, patterns ...string) Step {
	return Step{
		Phrase: phrase, Help: "Needs " + need + ".", pattern: anyOf(patterns...),
		needs: func(Input) string { return need },
		run:   func(*call) error { return errors.New("this step needs " + need) },
	}
}

// publicCatalogNeed tells the catalog that upstream's installer adds from one that a scenario makes.
func publicCatalogNeed(input Input) string {
	if strings.Contains(input.Text, `"operatorhubio"`) {
		return "the public catalog operatorhubio"
	}
	return ""
}

// staticBundleNeed finds a row whose bundle is a real operator, which its scenario goes on to call.
func staticBundleNeed(input Input) string {
	isStatic := func(cell string) bool { return strings.Contains(cell, "StaticBundleDir(") }
	if slices.ContainsFunc(slices.Concat(input.Table...), isStatic) {
		return "a running operator from upstream's repository (StaticBundleDir)"
	}
	return ""
}
