package certmanager

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

func TestEachCertificateGetsItsSecretOnce(t *testing.T) {
	var made []corev1.Secret
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch call := r.Method + " " + r.URL.Path; {
		case call == "GET /apis/cert-manager.io/v1/certificates":
			fmt.Fprint(w, `{"apiVersion": "cert-manager.io/v1", "kind": "CertificateList", "items": [
				{"metadata": {"namespace": "shop", "name": "kiln", "uid": "7"}, "spec": {"secretName": "kiln-cert", "dnsNames": ["kiln.shop", "kiln.shop.svc"]}},
				{"metadata": {"namespace": "shop", "name": "unfinished"}, "spec": {}}]}`)
		case call == "POST /api/v1/namespaces/shop/secrets":
			made = append(made, corev1.Secret{})
			_ = json.NewDecoder(r.Body).Decode(&made[len(made)-1])
			fallthrough
		case call == "GET /api/v1/namespaces/shop/secrets/kiln-cert" && len(made) > 0:
			_ = json.NewEncoder(w).Encode(made[0])
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for range 2 {
		if err := IssueAll(t.Context(), dynamic.NewForConfigOrDie(&rest.Config{Host: server.URL})); err != nil {
			t.Fatal(err)
		}
	}
	if len(made) != 1 || made[0].Name != "kiln-cert" || made[0].OwnerReferences[0].UID != "7" {
		t.Fatalf("made %+v", made)
	}
	pair, err := tls.X509KeyPair(made[0].Data[corev1.TLSCertKey], made[0].Data[corev1.TLSPrivateKeyKey])
	if err == nil {
		err = pair.Leaf.VerifyHostname("kiln.shop.svc")
	}
	if err != nil {
		t.Error(err)
	}
}
