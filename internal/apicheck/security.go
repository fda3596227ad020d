package apicheck

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

func (p pod) security(at spot) {
	context := p.SecurityContext
	if context == nil {
		context = &corev1.PodSecurityContext{}
	}
	at.child("fsGroup").unixID(context.FSGroup)
	at.child("runAsUser").unixID(context.RunAsUser)
	at.child("runAsGroup").unixID(context.RunAsGroup)
	for i := range context.SupplementalGroups {
		at.child("supplementalGroups").index(i).unixID(&context.SupplementalGroups[i])
	}
	if p.HostPID && isTrue(p.ShareProcessNamespace) {
		at.child("shareProcessNamespace").invalid(true, "ShareProcessNamespace and HostPID cannot both be enabled")
	}
	p.sysctls(at.child("sysctls"), context.Sysctls)
	oneOfIfSet(at.child("fsGroupChangePolicy"), context.FSGroupChangePolicy, corev1.FSGroupChangeAlways, corev1.FSGroupChangeOnRootMismatch)
	seccomp(at.child("seccompProfile"), context.SeccompProfile)
	appArmor(at.child("appArmorProfile"), context.AppArmorProfile)
	oneOfIfSet(at.child("supplementalGroupsPolicy"), context.SupplementalGroupsPolicy, corev1.SupplementalGroupsPolicyMerge, corev1.SupplementalGroupsPolicyStrict)
	oneOfIfSet(at.child("seLinuxChangePolicy"), context.SELinuxChangePolicy, corev1.SELinuxChangePolicyRecursive)
}

func (p pod) containerSecurity(at spot, context *corev1.SecurityContext) {
	if context == nil {
		return
	}
	at.child("runAsUser").unixID(context.RunAsUser)
	at.child("runAsGroup").unixID(context.RunAsGroup)
	oneOfIfSet(at.child("procMount"), context.ProcMount, corev1.DefaultProcMount, corev1.UnmaskedProcMount)
	if context.ProcMount != nil && *context.ProcMount == corev1.UnmaskedProcMount && !p.hasOwnUsers() {
		at.child("procMount").invalid(*context.ProcMount, "`hostUsers` must be false to use `Unmasked`")
	}
	seccomp(at.child("seccompProfile"), context.SeccompProfile)
	if context.AllowPrivilegeEscalation != nil && !*context.AllowPrivilegeEscalation {
		const clash = "cannot set `allowPrivilegeEscalation` to false and "
		if isTrue(context.Privileged) {
			at.invalid(asStored(context), clash+"`privileged` to true")
		}
		if context.Capabilities != nil && slices.Contains(context.Capabilities.Add, "CAP_SYS_ADMIN") {
			at.invalid(asStored(context), clash+"`capabilities.Add` CAP_SYS_ADMIN")
		}
	}
	appArmor(at.child("appArmorProfile"), context.AppArmorProfile)
}

func (p pod) userNamespace(at spot) {
	if p.hasOwnUsers() {
		at.forbidAll("when `hostUsers` is false", member{"hostNetwork", p.HostNetwork}, member{"HostPID", p.HostPID}, member{"HostIPC", p.HostIPC})
	}
}

func (s spot) unixID(id *int64) {
	if id != nil {
		s.each(*id, validation.IsValidUserID(*id))
	}
}

func seccomp(at spot, profile *corev1.SeccompProfile) {
	if profile == nil {
		return
	}
	profileType(at.child("type"), string(profile.Type), "seccompProfile")
	switch file, local := at.child("localhostProfile"), profile.Type == corev1.SeccompProfileTypeLocalhost; {
	case local && profile.LocalhostProfile == nil:
		file.required("must be set when seccomp type is Localhost")
	case local:
		file.innerPath(*profile.LocalhostProfile)
	case profile.LocalhostProfile != nil:
		file.invalid(asStored(profile), "can only be set when seccomp type is Localhost")
	}
}

func appArmor(at spot, profile *corev1.AppArmorProfile) {
	if profile == nil || !at.passes(func() { profileType(at.child("type"), string(profile.Type), "appArmorProfile") }) {
		return
	}
	switch file, name, local := at.child("localhostProfile"), profile.LocalhostProfile, profile.Type == corev1.AppArmorProfileTypeLocalhost; {
	case local && (name == nil || *name == ""):
		file.required("must be set when AppArmor type is Localhost")
	case local && strings.TrimSpace(*name) != *name:
		file.invalid(*name, "must not be padded with whitespace")
	case !local && name != nil:
		file.invalid(*name, "can only be set when AppArmor type is Localhost")
	}
}

func profileType(at spot, name, profile string) {
	if name == "" {
		at.required("type is required when " + profile + " is set")
	}
	optionalOneOf(at, name, "Localhost", "RuntimeDefault", "Unconfined")
}

var sysctlName = sync.OnceValue(func() *regexp.Regexp {
	const word = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
	return regexp.MustCompile(`^(` + word + `[\./])*` + word + `$`)
})

func (p pod) sysctls(list spot, settings []corev1.Sysctl) {
	names := seen[string]{}
	for i, setting := range settings {
		at := list.index(i).child("name")
		switch {
		case !at.present(setting.Name):
		case len(setting.Name) > 253 || !sysctlName().MatchString(setting.Name):
			at.invalid(setting.Name, fmt.Sprint("must have at most 253 characters and match regex ", sysctlName()))
		case names.again(setting.Name):
			at.duplicate(setting.Name)
		}
		under := func(prefix string) bool { return strings.HasPrefix(strings.ReplaceAll(setting.Name, "/", "."), prefix) }
		if p.HostNetwork && under("net.") {
			at.invalid(setting.Name, "may not be specified when 'hostNetwork' is true")
		} else if p.HostIPC && slices.ContainsFunc([]string{"kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."}, under) {
			at.invalid(setting.Name, "may not be specified when 'hostIPC' is true")
		}
	}
}

// podAnnotations checks the annotations that Kubernetes itself reads. OLM copies a CSV's annotations to its pods.
func podAnnotations(at spot, template *corev1.PodTemplateSpec) {
	for _, key := range slices.Sorted(maps.Keys(template.Annotations)) {
		value := template.Annotations[key]
		container, armored := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix)
		switch {
		case key == corev1.PodDeletionCost:
			if _, err := strconv.ParseInt(value, 10, 32); err != nil || value != "0" && strings.ContainsAny(value[:1], "+0") {
				at.key(key).invalid(value, "must be a 32bit integer")
			}
		case key == corev1.SeccompPodAnnotationKey, strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix):
			seccompAnnotation(at.child(key), value)
		case armored:
			if !(pod{PodSpec: &template.Spec}).hasContainer(container) {
				at.key(key).invalid(container, "container not found")
			}
			if !slices.Contains([]string{"", "runtime/default", "unconfined"}, value) && !strings.HasPrefix(value, "localhost/") {
				at.key(key).invalid(value, fmt.Sprintf("invalid AppArmor profile name: %q", value))
			}
		}
	}
}

func seccompAnnotation(at spot, profile string) {
	if file, local := strings.CutPrefix(profile, "localhost/"); local {
		at.innerPath(file)
	} else if !slices.Contains([]string{"runtime/default", "docker/default", "unconfined"}, profile) {
		at.invalid(profile, "must be a valid seccomp profile")
	}
}
