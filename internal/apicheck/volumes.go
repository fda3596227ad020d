package apicheck

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// volumes returns those that have no fault, by name.
func volumes(list spot, all []corev1.Volume) map[string]*corev1.VolumeSource {
	sound := make(map[string]*corev1.VolumeSource, len(all))
	for i := range all {
		at, volume := list.index(i), &all[i]
		if at.passes(func() {
			volumeSource(at, &volume.VolumeSource)
			if name := at.child("name"); name.present(volume.Name) {
				name.dnsLabel(volume.Name)
			}
			if sound[volume.Name] != nil {
				at.child("name").duplicate(volume.Name)
			}
		}) {
			sound[volume.Name] = &volume.VolumeSource
		}
	}
	return sound
}

// volumeSource accepts a volume without a source, which becomes an emptyDir.
func volumeSource(at spot, v *corev1.VolumeSource) {
	at.atMostOne("volume",
		option("emptyDir", v.EmptyDir, func(at spot, dir *corev1.EmptyDirVolumeSource) {
			if dir.SizeLimit != nil && dir.SizeLimit.Sign() < 0 {
				at.child("sizeLimit").forbidden("SizeLimit field must be a valid resource quantity")
			}
		}),
		option("hostPath", v.HostPath, hostPath),
		option("secret", v.Secret, func(at spot, secret *corev1.SecretVolumeSource) {
			at.child("secretName").present(secret.SecretName)
			at.child("defaultMode").fileMode(secret.DefaultMode)
			keyedFiles(at, secret.Items)
		}),
		option("nfs", v.NFS, func(at spot, nfs *corev1.NFSVolumeSource) {
			at.child("server").present(nfs.Server)
			if at.child("path").present(nfs.Path); !path.IsAbs(nfs.Path) {
				at.child("path").invalid(nfs.Path, "must be an absolute path")
			}
		}),
		option("persistentVolumeClaim", v.PersistentVolumeClaim, func(at spot, claim *corev1.PersistentVolumeClaimVolumeSource) {
			at.child("claimName").present(claim.ClaimName)
		}),
		option("downwardAPI", v.DownwardAPI, func(at spot, facts *corev1.DownwardAPIVolumeSource) {
			at.child("defaultMode").fileMode(facts.DefaultMode)
			for _, file := range facts.Items {
				downwardFile(at, file)
			}
		}),
		option("configMap", v.ConfigMap, func(at spot, config *corev1.ConfigMapVolumeSource) {
			at.child("name").present(config.Name)
			at.child("defaultMode").fileMode(config.DefaultMode)
			keyedFiles(at, config.Items)
		}),
		option("projected", v.Projected, projected),
		option("csi", v.CSI, csiVolume),
		option("ephemeral", v.Ephemeral, ephemeralVolume),
	)
}

func hostPath(at spot, host *corev1.HostPathVolumeSource) {
	if at.child("path").present(host.Path) {
		at.child("path").noBacksteps(host.Path)
		oneOfIfSet(at.child("type"), host.Type, corev1.HostPathUnset, corev1.HostPathBlockDev, corev1.HostPathCharDev, corev1.HostPathDirectory,
			corev1.HostPathDirectoryOrCreate, corev1.HostPathFile, corev1.HostPathFileOrCreate, corev1.HostPathSocket)
	}
}

func keyedFiles(source spot, items []corev1.KeyToPath) {
	for i, item := range items {
		at := source.child("items").index(i)
		at.child("key").present(item.Key)
		at.child("path").fileName(item.Path)
		at.child("mode").fileMode(item.Mode)
	}
}

func downwardFile(at spot, file corev1.DownwardAPIVolumeFile) {
	at.child("path").fileName(file.Path)
	switch resource := file.ResourceFieldRef; {
	case file.FieldRef != nil:
		podField(at.child("fieldRef"), file.FieldRef, fieldsForFiles)
		if resource != nil {
			at.invalid("resource", "fieldRef and resourceFieldRef can not be specified simultaneously")
		}
	case resource == nil:
		at.required("one of fieldRef and resourceFieldRef is required")
	case at.child("resourceFieldRef", "containerName").present(resource.ContainerName):
		resourceField(at.child("resourceFieldRef"), resource)
	}
	at.child("mode").fileMode(file.Mode)
}

func projected(volume spot, projection *corev1.ProjectedVolumeSource) {
	volume.child("defaultMode").fileMode(projection.DefaultMode)
	paths := seen[string]{}
	occupy := func(path, blamed string) {
		if path != "" && paths.again(path) {
			volume.invalid(blamed, "conflicting duplicate paths")
		}
	}
	keyed := func(at spot, name string, items []corev1.KeyToPath) {
		at.child("name").present(name)
		keyedFiles(at, items)
		for _, item := range items {
			occupy(item.Path, name)
		}
	}
	for i, source := range projection.Sources {
		at := volume.child("sources").index(i)
		if at.checkAll(
			option("secret", source.Secret, func(at spot, secret *corev1.SecretProjection) { keyed(at, secret.Name, secret.Items) }),
			option("configMap", source.ConfigMap, func(at spot, config *corev1.ConfigMapProjection) { keyed(at, config.Name, config.Items) }),
			option("downwardAPI", source.DownwardAPI, func(at spot, facts *corev1.DownwardAPIProjection) {
				for _, file := range facts.Items {
					downwardFile(at, file)
					occupy(file.Path, file.Path)
				}
			}),
			option("serviceAccountToken", source.ServiceAccountToken, func(at spot, token *corev1.ServiceAccountTokenProjection) {
				tokenLifetime(at.child("expirationSeconds"), token.ExpirationSeconds)
				volume.child("path").fileName(token.Path)
			}),
		) > 1 {
			at.forbidden("may not specify more than 1 volume type per source")
		}
	}
}

func tokenLifetime(at spot, seconds *int64) {
	switch {
	case seconds == nil:
	case *seconds < 600:
		at.invalid(*seconds, "may not specify a duration less than 10 minutes")
	case *seconds > 1<<32:
		at.invalid(*seconds, "may not specify a duration larger than 2^32 seconds")
	}
}

func csiVolume(at spot, csi *corev1.CSIVolumeSource) {
	driver := at.child("driver")
	if driver.present(csi.Driver) && len(csi.Driver) > 63 {
		driver.add(field.TooLong(driver.path, "", 63))
	}
	driver.each(csi.Driver, validation.IsDNS1123Subdomain(strings.ToLower(csi.Driver)))
	if secret := csi.NodePublishSecretRef; secret != nil && at.child("nodePublishSecretRef", "name").present(secret.Name) {
		at.child("name").domain(secret.Name)
	}
}

func ephemeralVolume(volume spot, source *corev1.EphemeralVolumeSource) {
	at, template := volume.child("volumeClaimTemplate"), source.VolumeClaimTemplate
	if template == nil {
		at.required("")
		return
	}
	metadata := at.child("metadata")
	metadata.child("annotations").annotations(template.Annotations)
	metadata.child("labels").labels(template.Labels)
	metadata.forbidAll("cannot be set", member{"name", template.Name != ""}, member{"namespace", template.Namespace != ""})

	at, claim := at.child("spec"), &template.Spec
	modes := at.child("accessModes")
	if len(claim.AccessModes) == 0 {
		modes.required("at least 1 access mode is required")
	}
	at.child("selector").selector(claim.Selector)
	shared := []corev1.PersistentVolumeAccessMode{corev1.ReadOnlyMany, corev1.ReadWriteMany, corev1.ReadWriteOnce}
	for _, mode := range claim.AccessModes {
		oneOf(modes, mode, append(shared, corev1.ReadWriteOncePod)...)
	}
	if slices.Contains(claim.AccessModes, corev1.ReadWriteOncePod) &&
		slices.ContainsFunc(shared, func(mode corev1.PersistentVolumeAccessMode) bool { return slices.Contains(claim.AccessModes, mode) }) {
		modes.forbidden("may not use ReadWriteOncePod with other access modes")
	}
	if size, ok := claim.Resources.Requests[corev1.ResourceStorage]; !ok {
		at.child("resources").key("storage").required("")
	} else if size.Sign() <= 0 {
		at.child("resources").key("storage").invalid(size.String(), notPositive)
	}
	if class := claim.StorageClassName; class != nil && *class != "" {
		at.child("storageClassName").domain(*class)
	}
	oneOfIfSet(at.child("volumeMode"), claim.VolumeMode, corev1.PersistentVolumeBlock, corev1.PersistentVolumeFilesystem)
}

func (s spot) fileMode(mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		s.invalid(*mode, "must be a number between 0 and 0777 (octal), both inclusive")
	}
}

// fileName checks the path of a file that the kubelet writes into a volume.
func (s spot) fileName(name string) {
	s.present(name)
	s.innerPath(name)
	if strings.HasPrefix(name, "..") && !strings.HasPrefix(name, "../") {
		s.invalid(name, "must not start with '..'")
	}
}

func (s spot) innerPath(name string) {
	if path.IsAbs(name) {
		s.invalid(name, "must be a relative path")
	}
	s.noBacksteps(name)
}

func (s spot) noBacksteps(name string) {
	if hasBacksteps(name) {
		s.invalid(name, "must not contain '..'")
	}
}

func hasBacksteps(name string) bool { return strings.Contains("/"+name+"/", "/../") }
