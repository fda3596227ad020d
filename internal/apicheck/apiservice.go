package apicheck

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

const apiServiceGroup = "apiregistration.k8s.io"

// aggregatedAPI is an APIService. Its own Go type would cost a module.
type aggregatedAPI struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Group                string `json:"group"`
		Version              string `json:"version"`
		GroupPriorityMinimum int32  `json:"groupPriorityMinimum"`
		VersionPriority      int32  `json:"versionPriority"`
		CABundle             []byte `json:"caBundle"`
		Insecure             bool   `json:"insecureSkipTLSVerify"`
		Service              *struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			Port      *int32 `json:"port"`
		} `json:"service"`
	} `json:"spec"`
	Status map[string]any `json:"status"`
}

func apiService(root spot, now, _ *aggregatedAPI) {
	at, spec := root.child("spec"), now.Spec
	if name := spec.Version + "." + spec.Group; now.Name != name && len(*root.faults) == 0 {
		root.child("metadata", "name").invalid(now.Name, fmt.Sprintf("must be `spec.version+\".\"+spec.group`: %q", name))
	}
	if spec.Group != "" {
		at.child("group").domain(spec.Group)
	} else if spec.Version != "v1" {
		at.child("group").required("only v1 may have an empty group and it better be legacy kube")
	}
	at.child("version").each(spec.Version, validation.IsDNS1035Label(spec.Version))
	priority := func(name string, value, limit int32) {
		if value < 1 || value > limit {
			at.child(name).invalid(value, fmt.Sprint("must be positive and less than ", limit))
		}
	}
	priority("groupPriorityMinimum", spec.GroupPriorityMinimum, 20000)
	priority("versionPriority", spec.VersionPriority, 1000)
	insecure, trusts := at.child("insecureSkipTLSVerify"), len(spec.CABundle) > 0
	if spec.Service == nil {
		if trusts {
			at.child("caBundle").invalid(fmt.Sprint(len(spec.CABundle), " bytes"), "local APIServices may not have a caBundle")
		}
		if spec.Insecure {
			insecure.invalid(true, "local APIServices may not have insecureSkipTLSVerify")
		}
		return
	}
	at.child("service", "namespace").present(spec.Service.Namespace)
	at.child("service", "name").present(spec.Service.Name)
	port := *cmp.Or(spec.Service.Port, new(int32(443)))
	if complaints := validation.IsValidPortNum(int(port)); len(complaints) > 0 {
		at.child("service", "port").invalid(port, "port is not valid: "+strings.Join(complaints, ", "))
	}
	if spec.Insecure && trusts {
		insecure.invalid(true, "may not be true if caBundle is present")
	}
}
