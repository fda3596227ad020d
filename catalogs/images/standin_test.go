package images

import (
	"fmt"
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/catalogs"
)

// standingIn returns a pod as it is written, and as a cluster with the idle operator gets it.
func standingIn(t *testing.T, b Builder, pod string) (before, after corev1.PodSpec) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(pod), &before); err != nil {
		t.Fatal(err)
	}
	deployment := appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: *before.DeepCopy()}}
	b.adapt(&deployment)
	return before, deployment.Template.Spec
}

func TestTheStandInKeepsWhatIsInvalid(t *testing.T) {
	for _, pod := range []string{
		`containers: [{name: a}]`,
		`containers: [{image: idle, volumeMounts: [{name: absent, mountPath: /a}]}]`,
		`containers: [{image: idle, imagePullPolicy: always}]`,
		`containers: [{image: idle, livenessProbe: {}}]`,
		`containers: [{image: idle, livenessProbe: {httpGet: {port: 80}, successThreshold: 2}}]`,
		`containers: [{image: idle, readinessProbe: {httpGet: {port: "8081"}}}]`,
		`containers: [{image: idle, readinessProbe: {httpGet: {port: 80, scheme: http}}}]`,
		`containers: [{image: idle, readinessProbe: {httpGet: {port: health}}}]`,
		`containers: [{image: idle, startupProbe: {exec: {command: [a]}, tcpSocket: {port: 80}}}]`,
		`containers: [{image: idle, lifecycle: {postStart: {exec: {}}}}]`,
		`containers: [{image: idle, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]`,
		`containers: [{image: idle, resources: {limits: {memroy: 1Gi}}}]`,
		`initContainers: [{image: idle, livenessProbe: {httpGet: {port: 80}}}]`,
		`volumes: [{name: a, persistentVolumeClaim: {claimName: ""}}, {name: a}]`,
	} {
		if before, after := standingIn(t, Builder{OperatorImage: "idle"}, pod); !reflect.DeepEqual(before, after) {
			t.Errorf("%s became %+v", pod, after)
		}
	}
}

func TestTheStandInNeedsNothingFromTheCluster(t *testing.T) {
	_, found := standingIn(t, Builder{OperatorImage: "idle"}, `
initContainers: [{name: setup, image: setup, command: [/setup]}]
containers:
- {name: a, image: a, args: [-v], ports: [{name: health}], readinessProbe: {httpGet: {port: health}, successThreshold: 2}, resources: {requests: {cpu: 64}},
   envFrom: [{secretRef: {name: s}}], env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: k}}}], volumeMounts: [{name: v, mountPath: /v}]}
volumes: [{name: v, secret: {secretName: s}}, {name: w, persistentVolumeClaim: {claimName: c}}]`)
	want, _ := standingIn(t, Builder{}, `
initContainers: [{name: setup, image: idle, restartPolicy: Always}]
containers:
- {name: a, image: idle, ports: [{name: health}], envFrom: [{secretRef: {name: s, optional: true}}],
   env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: k, optional: true}}}], volumeMounts: [{name: v, mountPath: /v}]}
volumes: [{name: v, secret: {secretName: s, optional: true}}, {name: w, emptyDir: {}}]`)
	if !reflect.DeepEqual(want, found) {
		t.Errorf("want %+v\nfound %+v", want, found)
	}
}

func TestAPodIsLeftAsWrittenWhereNoneRuns(t *testing.T) {
	pod := fmt.Sprintf(`containers: [{image: %q, command: [a], livenessProbe: {httpGet: {port: 80}}}]`, catalogs.OperatorImage)
	if before, after := standingIn(t, Builder{OperatorImage: catalogs.OperatorImage, KeepOperators: true}, pod); !reflect.DeepEqual(before, after) {
		t.Errorf("it became %+v", after)
	}
}
