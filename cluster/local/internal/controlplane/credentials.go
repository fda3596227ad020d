package controlplane

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// The API server's users. All are administrators; they differ so that the audit log can pick OLM's requests.
const (
	harnessUser = "olmspec"
	olmUser     = "olm"
	managerUser = "kube-controller-manager"
)

// credentials last for one run. One certificate, which is followed by its issuer's, serves every port.
type credentials struct {
	certificate, key, accountKey []byte
	secret                       string
}

var newCredentials = sync.OnceValues(func() (*credentials, error) {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, []string{"localhost"})
	if err != nil {
		return nil, err
	}
	accountKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	return &credentials{certificate: certificate, key: key, accountKey: accountKey, secret: rand.Text()}, err
})

func (c *credentials) token(user string) string { return user + "-" + c.secret }

// The credentials' files, within the sandbox's folder.
const (
	certificateFile = "tls/tls.crt"
	keyFile         = "tls/tls.key"
	authoritiesDir  = "authorities"
	authorityFile   = authoritiesDir + "/ca.crt"
	accountKeyFile  = "accounts.key"
	tokensFile      = "tokens.csv"
)

func kubeconfigFile(user string) string { return user + ".kubeconfig" }

func (c *credentials) write(dir string) error {
	files := map[string][]byte{certificateFile: c.certificate, keyFile: c.key, authorityFile: c.certificate, accountKeyFile: c.accountKey}
	for _, user := range []string{harnessUser, olmUser, managerUser} {
		files[tokensFile] = fmt.Appendf(files[tokensFile], "%s,%s,%[2]s,system:masters\n", c.token(user), user)
		kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
			Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: apiServerURL, CertificateAuthorityData: c.certificate}},
			AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {Token: c.token(user)}},
			Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: user}},
			CurrentContext: "local",
		})
		if err != nil {
			return err
		}
		files[kubeconfigFile(user)] = kubeconfig
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
