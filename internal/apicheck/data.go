package apicheck

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func configMap(root spot, now, old *corev1.ConfigMap) {
	if old != nil && isTrue(old.Immutable) {
		frozen(root.child("immutable"), now.Immutable, old.Immutable)
		frozen(root.child("data"), now.Data, old.Data)
		frozen(root.child("binaryData"), now.BinaryData, old.BinaryData)
	}
	size := entries(root.child("data"), now.Data)
	for _, key := range slices.Sorted(maps.Keys(now.BinaryData)) {
		if _, twice := now.Data[key]; twice {
			root.child("data").key(key).invalid(key, "duplicate of key present in binaryData")
		}
	}
	if size+entries(root.child("binaryData"), now.BinaryData) > corev1.MaxSecretSize {
		root.add(field.TooLong(field.NewPath(""), "", corev1.MaxSecretSize))
	}
}

func secret(root spot, now, old *corev1.Secret) {
	at, data := root.child("data"), secretData(now)
	if old != nil {
		root.child("type").immutable(cmp.Or(now.Type, corev1.SecretTypeOpaque), cmp.Or(old.Type, corev1.SecretTypeOpaque))
		if isTrue(old.Immutable) {
			frozen(root.child("immutable"), now.Immutable, old.Immutable)
			frozen(at, data, secretData(old))
		}
	}
	if entries(at, data) > corev1.MaxSecretSize {
		at.add(field.TooLong(at.path, "", corev1.MaxSecretSize))
	}
	has := func(key string) bool { _, ok := data[key]; return ok }
	require := func(keys ...string) {
		for _, key := range slices.DeleteFunc(keys, has) {
			at.key(key).required("")
		}
	}
	switch now.Type {
	case corev1.SecretTypeServiceAccountToken:
		root.child("metadata", "annotations").key(corev1.ServiceAccountNameKey).present(now.Annotations[corev1.ServiceAccountNameKey])
	case corev1.SecretTypeDockercfg:
		jsonEntry(at, data, corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		jsonEntry(at, data, corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		if !has(corev1.BasicAuthUsernameKey) && !has(corev1.BasicAuthPasswordKey) {
			require(corev1.BasicAuthUsernameKey, corev1.BasicAuthPasswordKey)
		}
	case corev1.SecretTypeSSHAuth:
		at.key(corev1.SSHAuthPrivateKey).present(string(data[corev1.SSHAuthPrivateKey]))
	case corev1.SecretTypeTLS:
		require(corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	}
}

func secretData(secret *corev1.Secret) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)
	for key, text := range secret.StringData {
		data[key] = []byte(text)
	}
	return data
}

func jsonEntry(at spot, data map[string][]byte, key string) {
	if text, ok := data[key]; !ok {
		at.key(key).required("")
	} else if err := json.Unmarshal(text, &map[string]any{}); err != nil {
		at.key(key).invalid("<secret contents redacted>", err.Error())
	}
}

// entries checks the keys, and returns the size of the values.
func entries[V string | []byte](at spot, data map[string]V) (size int) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		at.key(key).each(key, validation.IsConfigMapKey(key))
		size += len(data[key])
	}
	return size
}

func frozen(at spot, now, before any) {
	if !equality.Semantic.DeepEqual(now, before) {
		at.forbidden("field is immutable when `immutable` is set")
	}
}

func isTrue(flag *bool) bool { return flag != nil && *flag }
