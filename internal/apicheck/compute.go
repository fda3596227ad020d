package apicheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podresources "k8s.io/component-helpers/resource"
)

const notPositive = "must be greater than zero"

// requirements checks the requests and limits of a container or a pod, which allow different names.
func requirements(at spot, wanted corev1.ResourceRequirements, checkName func(spot, corev1.ResourceName)) {
	var hugePages, compute bool
	entry := func(at spot, name corev1.ResourceName, amount resource.Quantity) {
		checkName(at.key(string(name)), name)
		quantity(at.key(string(name)), name, amount)
		hugePages = hugePages || isHugePages(name)
		compute = compute || name == corev1.ResourceCPU || name == corev1.ResourceMemory
	}
	limits, requests := at.child("limits"), at.child("requests")
	for _, name := range slices.Sorted(maps.Keys(wanted.Limits)) {
		entry(limits, name, wanted.Limits[name])
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.Requests)) {
		request := wanted.Requests[name]
		entry(requests, name, request)
		exclusive := !isNative(name) || isHugePages(name)
		switch limit, limited := wanted.Limits[name]; {
		case exclusive && !limited:
			limits.required("Limit must be set for non overcommitable resources")
		case exclusive && request.Cmp(limit) != 0:
			requests.invalid(request.String(), fmt.Sprintf("must be equal to %s limit of %s", name, &limit))
		case limited && request.Cmp(limit) > 0:
			requests.invalid(request.String(), fmt.Sprintf("must be less than or equal to %s limit of %s", name, &limit))
		}
	}
	if hugePages && !compute {
		at.forbidden("HugePages require cpu or memory")
	}
}

func quantity(at spot, name corev1.ResourceName, amount resource.Quantity) {
	if amount.Sign() < 0 {
		at.invalid(amount.String(), apivalidation.IsNegativeErrorMsg)
	}
	if isExtended(name) && amount.MilliValue()%1000 != 0 {
		at.invalid(amount.String(), "must be an integer")
	}
	if size, huge := strings.CutPrefix(string(name), corev1.ResourceHugePagesPrefix); huge {
		page, err := resource.ParseQuantity(size)
		if err != nil || page.Sign() <= 0 || page.MilliValue()%1000 != 0 || amount.Value()%page.Value() != 0 {
			at.invalid(amount.String(), fmt.Sprintf("%s is not positive integer multiple of %s", &amount, name))
		}
	}
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func isNative(name corev1.ResourceName) bool {
	return !strings.Contains(string(name), "/") || strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

func isExtended(name corev1.ResourceName) bool {
	const quota = corev1.DefaultResourceRequestsPrefix
	return !isNative(name) && !strings.HasPrefix(string(name), quota) && isKey(quota+string(name))
}

// otherResources are those of quotas and claims, which get one complaint fewer than an unknown name.
var otherResources = strings.Fields(`storage pods services secrets configmaps resourcequotas replicationcontrollers persistentvolumeclaims
	services.nodeports services.loadbalancers requests.cpu requests.memory requests.storage requests.ephemeral-storage
	limits.cpu limits.memory limits.ephemeral-storage`)

func isForContainers(name corev1.ResourceName) bool {
	return name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage || isHugePages(name)
}

func resourceName(at spot, name corev1.ResourceName) {
	text := string(name)
	if at.qualifiedName(text); isWord(text) && !isForContainers(name) && !slices.Contains(otherResources, text) {
		at.invalid(name, "must be a standard resource type or fully qualified")
	}
}

func containerResourceName(at spot, name corev1.ResourceName) {
	resourceName(at, name)
	if !strings.Contains(string(name), "/") && !isForContainers(name) {
		at.invalid(name, "must be a standard resource for containers")
	} else if !isNative(name) && !isExtended(name) {
		at.invalid(name, "doesn't follow extended resource name standard")
	}
}

func podResourceName(at spot, name corev1.ResourceName) {
	if at.passes(func() { resourceName(at, name) }) && !isHugePages(name) {
		oneOf(at, name, corev1.ResourceCPU, corev1.ResourceHugePagesPrefix, corev1.ResourceMemory)
	}
}

// podResources checks the bounds on the pod as a whole, and that its containers stay within them.
func (p pod) podResources(at spot) {
	if p.Resources == nil {
		return
	}
	at.forbidAll("claims may not be set for Resources at pod-level", member{"claims", p.Resources.Claims != nil})
	requirements(at, *p.Resources, podResourceName)
	together := podresources.AggregateContainerRequests(&corev1.Pod{Spec: *p.PodSpec}, podresources.PodResourcesOptions{})
	for _, name := range slices.Sorted(maps.Keys(p.Resources.Requests)) {
		if sum, request := together[name], p.Resources.Requests[name]; !sum.IsZero() && sum.Cmp(request) > 0 {
			at.child("requests").key(string(name)).invalid(request.String(), "must be greater than or equal to aggregate container requests of "+sum.String())
		}
	}
	for i := range p.Containers {
		for _, name := range slices.Sorted(maps.Keys(p.Resources.Limits)) {
			limit := p.Resources.Limits[name]
			if own, ok := p.Containers[i].Resources.Limits[name]; ok && own.Cmp(limit) > 0 {
				at.child("containers").index(i).key(string(name)).child("limits").invalid(own.String(), "must be less than or equal to pod limits of "+limit.String())
			}
		}
	}
}

func (p pod) claims(list spot) {
	names := seen[string]{}
	for i, claim := range p.ResourceClaims {
		at := list.index(i)
		switch name := at.child("name"); {
		case !name.present(claim.Name):
		case names.again(claim.Name):
			name.duplicate(claim.Name)
		default:
			name.dnsLabel(claim.Name)
		}
		named := func(at spot, name *string) { at.domain(*name) }
		switch at.checkAll(option("resourceClaimName", claim.ResourceClaimName, named), option("resourceClaimTemplateName", claim.ResourceClaimTemplateName, named)) {
		case 0:
			at.invalid(asStored(claim), "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`")
		case 2:
			at.invalid(asStored(claim), "at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified")
		}
	}
}

func (p pod) claimUses(list spot, uses []corev1.ResourceClaim) {
	for i, use := range uses {
		at := list.index(i)
		if !at.present(use.Name) {
			continue
		}
		if slices.ContainsFunc(uses[:i], func(earlier corev1.ResourceClaim) bool {
			return earlier.Name == use.Name && (earlier.Request == use.Request || earlier.Request == "" || use.Request == "")
		}) {
			at.duplicate(strings.TrimSuffix(use.Name+"/"+use.Request, "/"))
		} else if use.Request != "" {
			at.child("request").dnsLabel(use.Request)
		}
		p.claimNamed(at, use.Name)
	}
}

func (p pod) claimNamed(at spot, name string) {
	declared := seen[string]{}
	for _, claim := range p.ResourceClaims {
		declared.again(claim.Name)
	}
	if delete(declared, ""); declared[name] {
		return
	}
	fault := field.NotFound(at.path, name)
	fault.Detail = "must be one of the names in pod.spec.resourceClaims which is empty"
	if len(declared) > 0 {
		fault.Detail = "must be one of the names in pod.spec.resourceClaims: " + strings.Join(slices.Sorted(maps.Keys(declared)), ", ")
	}
	at.add(fault)
}

func resizePolicies(list spot, policies []corev1.ContainerResizePolicy) {
	names := seen[corev1.ResourceName]{}
	for i, policy := range policies {
		if names.again(policy.ResourceName) {
			list.index(i).duplicate(policy.ResourceName)
		}
		requiredOneOf(list, policy.ResourceName, corev1.ResourceCPU, corev1.ResourceMemory)
		requiredOneOf(list, policy.RestartPolicy, corev1.NotRequired, corev1.RestartContainer)
	}
}
