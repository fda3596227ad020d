package apicheck

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (p pod) mounts(list spot, c *corev1.Container) {
	paths := seen[string]{}
	for i, mount := range c.VolumeMounts {
		name, path := list.index(i).child("name"), list.index(i).child("mountPath")
		p.volumeNamed(name, mount.Name)
		path.present(mount.MountPath)
		if paths.again(mount.MountPath) {
			path.invalid(mount.MountPath, "must be unique")
		}
		if slices.ContainsFunc(c.VolumeDevices, func(device corev1.VolumeDevice) bool { return device.Name == mount.Name }) {
			name.invalid(mount.Name, "must not already exist in volumeDevices")
		}
		if slices.ContainsFunc(c.VolumeDevices, func(device corev1.VolumeDevice) bool { return device.DevicePath == mount.MountPath }) {
			path.invalid(mount.MountPath, "must not already exist as a path in volumeDevices")
		}
		// From here on Kubernetes leaves the index out of most paths.
		list.child("subPath").innerPath(mount.SubPath)
		if mount.SubPath != "" && mount.SubPathExpr != "" {
			list.index(i).child("subPathExpr").invalid(mount.SubPathExpr, "subPathExpr and subPath are mutually exclusive")
		}
		list.child("subPathExpr").innerPath(mount.SubPathExpr)
		mountOptions(list, mount, c.SecurityContext != nil && isTrue(c.SecurityContext.Privileged))
	}
}

func mountOptions(at spot, mount corev1.VolumeMount, privileged bool) {
	propagation := corev1.MountPropagationNone
	if mount.MountPropagation != nil {
		propagation = *mount.MountPropagation
	}
	oneOf(at.child("mountPropagation"), propagation, corev1.MountPropagationBidirectional, corev1.MountPropagationHostToContainer, corev1.MountPropagationNone)
	if propagation == corev1.MountPropagationBidirectional && !privileged {
		at.child("mountPropagation").forbidden("Bidirectional mount propagation is available only to privileged containers")
	}
	at, recursive := at.child("recursiveReadOnly"), mount.RecursiveReadOnly
	oneOfIfSet(at, recursive, corev1.RecursiveReadOnlyDisabled, corev1.RecursiveReadOnlyEnabled, corev1.RecursiveReadOnlyIfPossible)
	if recursive == nil || *recursive != corev1.RecursiveReadOnlyEnabled && *recursive != corev1.RecursiveReadOnlyIfPossible {
		return
	}
	if !mount.ReadOnly {
		at.forbidden("may only be specified when readOnly is true")
	}
	if propagation != corev1.MountPropagationNone {
		at.forbidden("may only be specified when mountPropagation is None or not specified")
	}
}

func (p pod) devices(list spot, c *corev1.Container) {
	names, paths := seen[string]{}, seen[string]{}
	for i, device := range c.VolumeDevices {
		name, path := list.index(i).child("name"), list.index(i).child("devicePath")
		if device.Name != "" && names.again(device.Name) {
			name.invalid(device.Name, "must be unique")
		}
		if volume := p.volumeNamed(name, device.Name); volume != nil && volume.PersistentVolumeClaim == nil && volume.Ephemeral == nil {
			name.invalid(device.Name, "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode")
		}
		path.present(device.DevicePath)
		if hasBacksteps(device.DevicePath) {
			path.invalid(device.DevicePath, "can not contain backsteps ('..')")
		} else if paths.again(device.DevicePath) {
			path.invalid(device.DevicePath, "must be unique")
		}
		if slices.ContainsFunc(c.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == device.Name }) {
			name.invalid(device.Name, "must not already exist in volumeMounts")
		}
		if slices.ContainsFunc(c.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.MountPath == device.DevicePath }) {
			path.invalid(device.DevicePath, "must not already exist as a path in volumeMounts")
		}
	}
}

// volumeNamed finds fault, and returns nil, if the pod has no such volume.
func (p pod) volumeNamed(at spot, name string) *corev1.VolumeSource {
	at.present(name)
	if p.volumes[name] == nil {
		at.add(field.NotFound(at.path, name))
	}
	return p.volumes[name]
}
