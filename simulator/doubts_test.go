package simulator_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const catalog = `Given a catalog "main" with bundles:
  | package | version | provides                                           |
  | kiln    | 1.0.0   | kiln.example.com/v2/Oven, kiln.example.com/v1/Oven |
`

const (
	following   = "And I follow \"kiln\"\n"
	onOpenShift = "And the cluster is OpenShift \"4.21\"\n"
	oven        = "{apiVersion: kiln.example.com/v1, kind: Oven, metadata: {name: first}}"
)

func docString(step, text string) string { return "And " + step + "\n\"\"\"\n" + text + "\n\"\"\"\n" }

func applying(yaml string) string { return docString("I apply:", yaml) }

func patchingCSV(yaml string) string {
	return docString(`"kiln" at "1.0.0" in catalog "main" has its CSV patched with:`, yaml)
}

// deploying applies a Deployment with further fields in its pod and in its container.
func deploying(pod, container string) string {
	return applying(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: kiln}, spec: {selector: {matchLabels: {a: b}},
		template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, %s}], %s}}}}`, container, pod))
}

func monitor(endpoint string) string {
	return applying(`{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: m}, spec: {selector: {}, endpoints: [` + endpoint + `]}}`)
}

func webhook(fields string) string {
	return patchingCSV(`spec: {installModes: [{type: AllNamespaces, supported: true}],
		webhookdefinitions: [{generateName: w.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None, ` + fields + `}]}`)
}

func admitting(resource string) string {
	return webhook(`type: ValidatingAdmissionWebhook, rules: [{apiGroups: [kiln.example.com], apiVersions: [v1], operations: [CREATE], resources: [` + resource + `]}]`)
}

// describing gives the CSV text of which so many bytes are left after gzip and base64.
func describing(size int, compressible bool) string {
	noise := make([]byte, size*3/4)
	if !compressible {
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	}
	var text strings.Builder
	for line := range slices.Chunk(noise, 30000) {
		fmt.Fprintln(&text, base64.RawURLEncoding.EncodeToString(line))
	}
	return patchingCSV("spec: {description: '" + text.String() + "'}")
}

// offering replaces the catalog by one whose only bundle has these properties.
func offering(version, image, properties string) string {
	return docString(`catalog "main" is replaced with content:`, fmt.Sprintf(`schema: olm.package
name: kiln
defaultChannel: stable
---
{schema: olm.channel, package: kiln, name: stable, entries: [{name: kiln.v%[1]s, skipRange: "<%[1]s"}]}
---
{schema: olm.bundle, package: kiln, name: kiln.v%[1]s, image: %[2]q, properties: [{type: olm.package, value: {packageName: kiln, version: %[1]s}}, %[3]s]}`,
		version, image, properties))
}

// inline offers a bundle with no image. Its CSV's spec begins with these fields, up to the value of the install modes,
// and its ConfigMap has these annotations, all in JSON.
func inline(fields, annotations string) string {
	csv := `{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "ClusterServiceVersion", "metadata": {"name": "kiln.v1.0.0"},
		"spec": {` + cmp.Or(fields, `"installModes": `) + `[{"type": "AllNamespaces", "supported": true}], "version": "1.0.0", "install": {"strategy": "deployment", "spec": {"deployments": []}}}}`
	carrying := func(manifest string) string {
		return "{type: olm.bundle.object, value: {data: " + base64.StdEncoding.EncodeToString([]byte(manifest)) + "}}"
	}
	return offering("1.0.0", "", carrying(csv)+", "+carrying(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c", "annotations": {`+annotations+`}}}`))
}

// installerMay holds OLM to a service account that has these rules everywhere.
func installerMay(rules string) string {
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1, metadata: {name: installer}"
	return applying(`{`+rbac+`, kind: ClusterRole, rules: [`+rules+`]}`) +
		applying(`{`+rbac+`, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: installer}, subjects: [{kind: Group, name: "system:serviceaccounts"}]}`) +
		docString(`I patch OperatorGroup "olmspec" with:`, "spec: {serviceAccountName: default}")
}

func runSteps(t *testing.T, tags, steps string) reports.Scenario {
	t.Helper()
	return runtest.Run(t, "Feature: test\n"+tags+"\nScenario: test\n"+catalog+strings.ReplaceAll(steps, "\t", " "), runner.Options{}).Scenarios[0]
}

func TestAScenarioIsWarnedOnlyIfItDependsOnWhatIsNotModelled(t *testing.T) {
	const mount, secret = "volumeMounts: [{name: v, mountPath: /v}]", "volumes: [{name: v, secret: {secretName: key}}]"
	converting := webhook("type: ConversionWebhook, conversionCRDs: [ovens.kiln.example.com]") + following
	allowed := applying(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b},
		roleRef: {kind: ClusterRole, name: "system:openshift:scc:anyuid"}, subjects: [{kind: ServiceAccount, name: default}]}`)
	scoped := func(role string) string {
		return applying(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b},
			roleRef: {kind: ClusterRole, name: `+role+`}, subjects: [{kind: ServiceAccount, name: default}]}`) +
			docString(`I patch OperatorGroup "olmspec" with:`, "spec: {serviceAccountName: default}") + following
	}
	finalized := func(finalizers string) string {
		return applying("{apiVersion: v1, kind: ConfigMap, metadata: {name: c, finalizers: ["+finalizers+"]}}") + "And I delete ConfigMap \"c\"\n"
	}
	source := func(image string) string {
		return applying("{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: c}, spec: {sourceType: grpc, image: " + image + "}}")
	}
	service := func(metadata, spec string) string {
		return applying("{apiVersion: v1, kind: Service, metadata: {name: s, " + metadata + "}, spec: {ports: [{port: 80}], " + spec + "}}")
	}
	serving := func(fields string) string {
		return patchingCSV(`spec: {apiservicedefinitions: {owned: [{name: flames, group: fire.example.com, version: v1, kind: Flame, deploymentName: kiln}]},
			install: {spec: {deployments: [{name: kiln, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, `+fields+`}}]}}}`) + following
	}
	onPods := func(policy string) string {
		return webhook(`type: MutatingAdmissionWebhook, failurePolicy: `+policy+`, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]`) + following
	}
	projecting := func(source string) string {
		return deploying("volumes: [{name: v, projected: {sources: ["+source+"]}}]", mount)
	}
	upgradingWith := func(verbs string) string {
		return installerMay(`{apiGroups: ["*"], resources: ["*"], verbs: [`+verbs+`]}`) + following +
			"And catalog \"main\" gains bundles:\n| package | version | replaces |\n| kiln | 1.1.0 | 1.0.0 |\nThen \"kiln\" is installed at \"1.1.0\"\n"
	}
	holding := func(kind string) string {
		return applying("{apiVersion: v1, kind: " + kind + ", metadata: {name: key}, data: {a: YQ==}}")
	}
	reading := func(source, key string) string {
		return "env: [{name: V, valueFrom: {" + source + ": {name: key, key: " + key + "}}}]"
	}
	retryingAfter := func(interval string) string {
		return docString(`I patch OperatorGroup "olmspec" with:`, "metadata: {annotations: {operatorframework.io/bundle-unpack-min-retry-interval: "+interval+"}}") +
			"And \"kiln\" at \"1.0.0\" in catalog \"main\" cannot be pulled\n" + following
	}
	upgradingBlindly := func(between string) string {
		const provides = "{type: olm.gvk, value: {group: kiln.example.com, version: v1, kind: Oven}}"
		return following + between + offering("1.1.0", "example.com/kiln", provides)
	}
	confined := func(profile string) string {
		return deploying("securityContext: {seccompProfile: {type: "+profile+"}}", "")
	}
	running := func(first, second string) string {
		const spec = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}"
		return patchingCSV("spec: {install: {spec: {deployments: [{name: "+first+", "+spec+"}, {name: "+second+", "+spec+"}]}}}") + following
	}
	const nonRoot, superPrivileged = "securityContext: {runAsNonRoot: true}", "securityContext: {seLinuxOptions: {type: spc_t}}"
	granting := func(constraint, context string) string {
		return onOpenShift + strings.Replace(allowed, "anyuid", constraint, 1) + deploying("", "securityContext: {"+context+"}")
	}
	const userWithSeccomp = "runAsUser: 1000, seccompProfile: {type: RuntimeDefault}"
	const probing = "readinessProbe: {httpGet: {port: health}}"
	const selector, allButDelete = "selector: {matchLabels: {a: b}}", "create, get, update, patch, escalate, bind"
	const labelling = "{apiVersion: v1, kind: Namespace, metadata: {name: '${NAMESPACE}', labels: {pod-security.kubernetes.io/enforce: %s}}}"
	const grpcProbe = "livenessProbe: {grpc: {port: 1}}"
	for _, c := range []struct{ warning, depends, doesNot string }{
		{`they need Secret "key"`, deploying(secret, mount), deploying(secret, "")},
		{`they need ServiceAccount "other"`, deploying("serviceAccountName: other", ""), deploying("serviceAccountName: default", "")},
		{`they need ConfigMap "c"`, deploying("", "envFrom: [{configMapRef: {name: c}}]"), deploying("", "envFrom: [{configMapRef: {name: c, optional: true}}]")},
		{`they need Secret "key"`, onOpenShift + deploying(secret, mount),
			onOpenShift + service("annotations: {service.beta.openshift.io/serving-cert-secret-name: key}", "") + deploying(secret, mount)},
		{`they need Secret "part"`, projecting("{secret: {name: part}}"), projecting("{configMap: {name: kube-root-ca.crt}}")},
		{`the key "b", which Secret "key"`, holding("Secret") + deploying("", reading("secretKeyRef", "b")), holding("Secret") + deploying("", reading("secretKeyRef", "a"))},
		{`the key "b", which ConfigMap "key"`, holding("ConfigMap") + projecting("{configMap: {name: key, items: [{key: b, path: p}]}}"), holding("ConfigMap") + deploying("", reading("configMapKeyRef", "a"))},
		{`they need RuntimeClass "kata"`, deploying("runtimeClassName: kata", ""), deploying("", "")},
		{`the scheduler "other"`, deploying("schedulerName: other", ""), deploying("schedulerName: default-scheduler", "")},
		{"both runAsNonRoot and the user 0", deploying(nonRoot, "securityContext: {runAsUser: 0}"), deploying(nonRoot, "securityContext: {runAsUser: 0, runAsNonRoot: false}")},
		{`probed on port "health"`, deploying("", probing), deploying("", probing+", ports: [{name: health, containerPort: 80}]")},
		{`has the image "REPLACE_IMAGE"`, strings.Replace(deploying("", ""), "image: i", "image: REPLACE_IMAGE", 1), deploying("", "")},
		{`they need PriorityClass "system-critical"`, deploying("priorityClassName: system-critical", ""), deploying("priorityClassName: system-node-critical", "")},
		{"seccomp profile RuntimeDefault", strings.Replace(onOpenShift, "4.21", "4.10", 1) + confined("RuntimeDefault"), onOpenShift + confined("RuntimeDefault")},
		{"seccomp profile Unconfined", onOpenShift + confined("Unconfined"), confined("Unconfined")},
		{"a fixed runAsUser and the seccomp profile RuntimeDefault", granting("anyuid", userWithSeccomp), granting("nonroot-v2", userWithSeccomp)},
		{"the user 0", granting("nonroot-v2", "runAsUser: 0"), granting("anyuid", "runAsUser: 0")},
		{"the escalation of privileges", granting("nonroot-v2", "allowPrivilegeEscalation: true"), granting("restricted", "allowPrivilegeEscalation: true")},
		{"an SELinux type", onOpenShift + allowed + deploying(superPrivileged, ""), onOpenShift + strings.Replace(allowed, "anyuid", "privileged", 1) + deploying(superPrivileged, "")},
		{`two Deployments named "kiln"`, running("kiln", "kiln"), running("kiln", "other")},
		{`refuse ServiceMonitor "m"`, onOpenShift + monitor("{Port: https}"), onOpenShift + monitor("{targetPort: 80}")},
		{"a ResourceQuota or LimitRange", applying("{apiVersion: v1, kind: LimitRange, metadata: {name: l}}") + following, following},
		{"never report BundleUnpackFailed", retryingAfter("5s"), retryingAfter("1m")},
		{"over 1 MiB of inline manifests", inline("", "") + describing(1100<<10, true) + following, inline("", "") + describing(900<<10, true) + following},
		{"existing ovens.kiln.example.com are not checked", upgradingBlindly(applying(oven)), upgradingBlindly("")},
		{"it is paused", serving("paused: true, " + selector), serving("paused: false, " + selector)},
		{`webhook "w.example.com" has to admit them`, onPods("Fail"), onPods("Ignore")},
		{"its Deployment has no replicas", serving("replicas: 0, " + selector), serving("replicas: 2, " + selector)},
		{"its Service selects no pods", serving("selector: {matchExpressions: [{key: a, operator: Exists}]}"), serving(selector)},
		{`give Deployment "kiln" a new owner`, onOpenShift + upgradingWith(allButDelete), onOpenShift + upgradingWith(allButDelete+", delete")},
		{"a fixed runAsUser", onOpenShift + deploying("", "securityContext: {runAsUser: 1}"), onOpenShift + allowed + deploying("", "securityContext: {runAsUser: 1}")},
		{"a namespace of the host", onOpenShift + deploying("hostPID: true", ""), deploying("hostPID: true", "")},
		{`level "restricted"`, applying(fmt.Sprintf(labelling, "restricted")) + following, applying(fmt.Sprintf(labelling, "privileged")) + following},
		{"before 1.24 may refuse", "And the cluster is Kubernetes \"1.23\"\n" + deploying("", grpcProbe), deploying("", grpcProbe)},
		{"user namespace", deploying("hostUsers: false", ""), deploying("hostUsers: true", "")},
		{"annotations for topology", service("annotations: {service.kubernetes.io/topology-mode: Auto}", ""), service("", "")},
		{"a change of ipFamilies", service("", "ipFamilies: [IPv4]") + service("", "ipFamilies: []"), service("", "ipFamilies: [IPv4]") + service("labels: {a: b}", "ipFamilies: [IPv4]")},
		{`refuse ServiceMonitor "m"`, onOpenShift + monitor("{interval: soon}"), onOpenShift + monitor("{port: https, interval: 30s}")},
		{`refuse Scaler "s"`, "And the cluster serves \"add.example.com/v1/Scaler\"\n" + applying("{apiVersion: add.example.com/v1, kind: Scaler, metadata: {name: s}}"), following + applying(oven)},
		{`refuse Lease "l"`, applying("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: l}}"), ""},
		{`webhook "w.example.com" is not called`, admitting("ovens") + following + applying(oven), admitting("trays") + following + applying(oven)},
		{"converts ovens.kiln.example.com from v2 to v1", converting + applying(strings.Replace(oven, "v1", "v2", 1)), converting + applying(oven)},
		{`wait for its finalizer "example.com/keep"`, finalized("example.com/keep"), finalized("")},
		{`ClusterRole "admin" are not modelled`, scoped("admin"), scoped("cluster-admin")},
		{`the image "quay.io/kilns/index:v1" is not pulled`, source("quay.io/kilns/index:v1"), source("example.invalid/index:v1")},
		{"two thirds of the 1 MiB", describing(800<<10, false) + following, describing(800<<10, true) + following},
		{"a size near etcd's limit", describing(2<<20, true) + following, following},
		{"more than one catalog", strings.Replace(catalog, `"main"`, `"other"`, 1) + "Then PackageManifest \"kiln\" exists\n", "Then PackageManifest \"kiln\" exists\n"},
		{"roles that OLM derives", following + "Then Role \"kiln.v1.0.0\" does not exist\n", following},
	} {
		t.Run(c.warning, func(t *testing.T) { requireWarningOnlyOf(t, "", c.warning, c.depends, c.doesNot) })
	}
}

func TestAnExtensionIsWarnedOnlyIfItDependsOnWhatIsNotModelled(t *testing.T) {
	installingIn := func(length int) string {
		return admitting("trays") + `And I install "kiln" in namespace "` + strings.Repeat("n", length) + "\"\n"
	}
	for _, c := range []struct{ warning, depends, doesNot string }{
		{"is a hook of Helm's", inline("", `"helm.sh/hook": "pre-install"`) + following, inline("", `"example.com/hook": "pre-install"`) + following},
		{"spec.installmodes in a ClusterServiceVersion", inline(`"unknown": 1, "installmodes": `, "") + following, inline(`"MinKubeVersion": "1.20.0", "installModes": `, "") + following},
		{"is over 64 bytes", installingIn(44), installingIn(43)},
		{"is over 64 bytes", installingIn(44), onOpenShift + installingIn(44)},
	} {
		t.Run(c.warning, func(t *testing.T) { requireWarningOnlyOf(t, "@olm:v1", c.warning, c.depends, c.doesNot) })
	}
}

func requireWarningOnlyOf(t *testing.T, tags, warning, depends, doesNot string) {
	t.Helper()
	const claim = "Then Namespace \"${NAMESPACE}\" exists\n"
	if result := runSteps(t, tags, depends+claim); result.Failure != nil || !strings.Contains(fmt.Sprint(result.Warnings), warning) {
		t.Errorf("the scenario that depends on it: failure %+v, warnings %v", result.Failure, result.Warnings)
	}
	if result := runSteps(t, tags, doesNot+claim); result.Failure != nil || len(result.Warnings) > 0 {
		t.Errorf("the scenario that does not: failure %+v, warnings %v", result.Failure, result.Warnings)
	}
}

func TestABundleHasToFitItsConfigMapOnV0Only(t *testing.T) {
	large := describing(1100<<10, false) + following
	for tags, claims := range map[string]string{
		"@olm:v0": "Then subscription \"kiln\" has condition \"BundleUnpackFailed\" \"True\"\nAnd its message contains \"BackoffLimitExceeded\"\nAnd nothing is installed",
		"@olm:v1": `Then "kiln" is installed at "1.0.0"`,
	} {
		if result := runSteps(t, tags, large+claims); result.Failure != nil {
			t.Errorf("%s: %+v", tags, result.Failure)
		}
	}
}

// No real back end runs an operator that could serve an API.
func TestAnAPIServiceIsHandedOnRepairedAndRemoved(t *testing.T) {
	const serving = "spec: {apiservicedefinitions: {owned: [{name: flames, group: fire.example.com, version: v1, kind: Flame, deploymentName: kiln}]}}"
	result := runSteps(t, "", patchingCSV(serving)+following+`When catalog "main" gains bundles:
  | package | version | replaces |
  | kiln    | 1.1.0   | 1.0.0    |
`+strings.Replace(patchingCSV(serving), "1.0.0", "1.1.0", 1)+`And I delete Service "kiln-service"
Then "kiln" is installed at "1.1.0"
And Service "kiln-service" exists
`+docString(`APIService "v1.fire.example.com" matches:`, "{metadata: {labels: {olm.owner: kiln.v1.1.0}}, spec: {service: {name: kiln-service, port: 443}}}")+`When I uninstall "kiln"
Then APIService "v1.fire.example.com" does not exist`)
	if result.Failure != nil {
		t.Errorf("%+v", result.Failure)
	}
}
